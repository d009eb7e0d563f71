import { t } from '@vscode/l10n';
import { closest } from './closest';
import { sentences } from './sentences';

/** A request that we will not carry out. Its message is written for the user, and no stack is shown. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A refusal that suggests what the user may have meant. */
export function unknownName(problem: string, name: string, known: readonly string[]): Refusal {
  const meant = closest(name, known);
  const list = known.length > 0 && known.length <= 40 ? t('There are: {0}.', known.join(', ')) : '';
  return new Refusal(sentences(problem, meant ? t('Did you mean "{0}"?', meant) : list));
}

export const editDeclined = (): Refusal =>
  new Refusal(t('The editor did not accept the change, because the text changed meanwhile. Nothing was changed.'));
