import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { sentences } from '../base/sentences';
import { changedPath, type State, type Transaction } from '../disk/transaction';
import type { Undoing } from '../disk/writer';
import type { Session } from '../edits/operations/operation';
import { UNREAD, type FileChange } from '../edits/plan';

/** The newest change. If its files were edited since, it stays, but need not bar the way to an earlier one. */
export function chooseUndoing(undoings: Iterable<Undoing>, ask: Session['ask']): Undoing {
  let obstacle: string | undefined;
  for (const undoing of undoings) {
    const changed = changedPath(undoing);
    if (changed) {
      obstacle ??= t('{0} has changed since, so undoing "{1}" would lose that.', changed, undoing.title);
      continue;
    }
    const label = t('Undo an earlier change instead: {0}', undoing.title);
    if (obstacle) ask({ id: 'earlier', message: obstacle, choices: [{ answer: 'earlier', label }] });
    return undoing;
  }
  throw new Refusal(obstacle ? sentences(obstacle, t('Nothing was changed.')) : t('There is nothing to undo.'));
}

/** The newest change with this title, for a button that may be pressed after other changes. */
export function titled(undoings: Iterable<Undoing>, title: string): Undoing {
  for (const undoing of undoings) if (undoing.title === title) return undoing;
  throw new Refusal(t('This change is no longer in the undo history: {0}', title));
}

export function changesOf({ steps, moves }: Transaction): FileChange[] {
  return [
    ...steps.map(({ path, before, after }) => ({ path, before: contentOf(before), after: contentOf(after) })),
    ...moves.flatMap(({ from, to }) => [
      { path: from, before: UNREAD },
      { path: to, after: UNREAD },
    ]),
  ];
}

function contentOf(state: State): Uint8Array | undefined {
  if (!state) return undefined;
  return 'data' in state ? Buffer.from(state.data, 'base64') : Buffer.from(`-> ${state.link}\n`);
}
