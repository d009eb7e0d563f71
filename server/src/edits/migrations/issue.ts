import { t } from '@vscode/l10n';
import type { Migration } from '../../release/migrations';
import type { Node, Span } from '../../yaml/nodes';
import { at, type Draft } from '../draft';

/** Something in a row or a patch entry that was right for an earlier release. */
export interface MigrationIssue {
  readonly migration: Migration;
  readonly at: Span;
  readonly message: string;
  /** What happens if it is left as it is. */
  readonly impact: 'fails' | 'is-lost' | 'still-works';
  /** Absent or a guess where the author must decide. It writes only names that the release has. */
  readonly fix?: { readonly title: string; readonly isGuess?: boolean; apply(draft: Draft): void };
}

export function createRenameIssue(
  migration: Migration,
  node: Node,
  to: string,
  impact: MigrationIssue['impact'],
): MigrationIssue {
  return {
    migration,
    at: node,
    impact,
    message: t('DSH {0} renamed "{1}" to "{2}".', migration.since, String(node.value), to),
    fix: { title: t('Change to {0}', to), apply: (draft) => draft.set(at(node), to) },
  };
}
