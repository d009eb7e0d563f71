import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { isRecord } from '../../base/collections';
import { readFlag } from '../../model/home/skills';
import { isSecretPath } from '../../model/secrets';
import { faultsOf, type Fault } from '../../schema/faults';
import { choicesOf, keysOf, typeOf, type Schema } from '../../schema/schema';
import { sourceOf, type Node } from '../../yaml/nodes';
import { renderFlow } from '../../yaml/render';
import { SourceFile } from '../../yaml/source-file';
import { changeTo } from '../fixes';
import type { Fix } from '../rule';

/** The value that the author plainly meant, if it fits. */
export function mendValue(node: Node, { kind, schema, value, path }: Fault): Fix | undefined {
  if (kind !== 'type' || node.kind === 'expression') return undefined;
  const text = typeof value === 'string' ? value : sourceOf(node);
  const candidates = node.kind === 'scalar' ? readingsOf(text, value, schema) : [joined(value)];
  const mended = candidates.find((candidate) => candidate !== undefined && faultsOf(candidate, schema).length === 0);
  if (mended === undefined) return undefined;
  if (mended === text) return { ...changeTo(node, text), title: t('Add quotes') };
  if (Array.isArray(mended))
    return { ...changeTo(node, mended), title: t('Make it a list'), isGuess: /[\s,]/.test(text) };
  if (isRecord(mended)) return { ...changeTo(node, mended), title: t('Make it a map') };
  return changeTo(node, mended, isSecretPath(path) ? typeOf(schema) : renderFlow(mended));
}

/** What a scalar may stand for, the likeliest first. */
function readingsOf(text: string, value: unknown, schema: Schema): unknown[] {
  const choices = choicesOf(schema).filter((choice) => typeof choice === 'string');
  const holding = choices.filter((choice) => text.length > 2 && choice.includes(text));
  const digits = text.replaceAll(/[_,](?=\d{3}\b)|_/g, '');
  const product = digits.split('*').reduce((total, factor) => total * Number(factor.trim() || Number.NaN), 1);
  const [, key, rest] = /^(\w+)[:\uFF1A](\S+)$/.exec(text) ?? [];
  const required = Object.keys(keysOf(schema)).filter((name) => keysOf(schema)[name]?.required);
  return [
    closest(text, choices) ?? (holding.length === 1 ? holding[0] : undefined),
    Number.isFinite(product) ? product : undefined,
    readFlag(text),
    text,
    [value],
    [text],
    key && rest ? { [key]: new SourceFile('', rest).yaml.root?.value } : undefined,
    required.length === 1 ? { [String(required[0])]: value } : undefined,
  ];
}

/** A list of maps as one map: its keys were written with dashes. */
function joined(value: unknown): unknown {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord) ? Object.assign({}, ...value) : undefined;
}
