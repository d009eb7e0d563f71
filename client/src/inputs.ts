import { t } from '@vscode/l10n';
import type { Schema } from '../../server/src/protocol/messages';
import { branchesOf, choicesOf, typeOf } from '../../server/src/protocol/schema';
import { input, notBlank, pick, pickSeveral } from './ui';

/** Asks for a config value in the way that suits its type. */
export async function askValue(name: string, schema: Schema, current: unknown = schema.default): Promise<unknown> {
  const choices = choicesOf(schema);
  if (choices.length > 0) {
    const described = (value: unknown): string | undefined => (value === current ? t('current') : undefined);
    return pick(
      name,
      choices.map((value) => ({ label: String(value), description: described(value), value })),
    );
  }
  if (schema.type === 'array' && schema.inner && choicesOf(schema.inner).length > 0)
    return askItems(name, schema.inner, current);
  const options = { prompt: schema.doc, placeHolder: typeOf(schema) };
  if (schema.type === 'string')
    return input(name, { ...options, value: current as string, validateInput: schema.required ? notBlank : undefined });
  const validateInput = (text: string): string | undefined =>
    parsed(text) === undefined ? t('Write it as JSON, such as 12 or ["a", "b"].') : undefined;
  return parsed(await input(name, { ...options, value: JSON.stringify(current), validateInput }));
}

/** Ticks among a list's choices, and among whatever else it holds now. */
function askItems(name: string, item: Schema, current: unknown): Promise<unknown[]> {
  const chosen: unknown[] = Array.isArray(current) ? current : [];
  const items = [...new Set([...choicesOf(item), ...chosen])].map((value) => ({
    label: String(value),
    description: branchesOf(item).find((branch) => branch.value === value)?.doc,
    picked: chosen.includes(value),
    value,
  }));
  return pickSeveral(name, items);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
