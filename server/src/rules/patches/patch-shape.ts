import { t } from '@vscode/l10n';
import { get, itemsOf } from '../../yaml/nodes';
import { markOf } from '../config/faults';
import { changeTo, removeRow, say } from '../fixes';
import { isDamaged } from '../rows/damage';
import type { Rule } from '../rule';
import { getPatchLoadFailure } from '../yaml/load-failure';

export const patchShape: Rule = {
  code: 'patch-shape',
  about: 'Each entry of a patch is a map, and `insert` holds a list of rows.',
  file({ home, file, role, report }) {
    for (const entry of role === 'patch' ? itemsOf(file.yaml.root) : []) {
      if (isDamaged(entry)) continue;
      const insert = get(entry, 'insert');
      if (entry.kind !== 'mapping') {
        const { severity, outcome, isSkipped } = getPatchLoadFailure({ home, file });
        report({
          at: markOf(entry),
          severity,
          isFinal: isSkipped,
          message: say(t('An entry must be a map with "id" or "insert".'), outcome),
          fixes: [entry.value === null && removeRow(entry)],
        });
      } else if (insert?.value && insert.kind !== 'sequence') {
        const rows = [typeof insert.value === 'string' ? { name: insert.value } : insert.value];
        const message = say(t('"insert" must be a list of rows, each starting with "- ".'), t('DSH will not start.'));
        report({
          at: markOf(insert),
          severity: 'error',
          message,
          fixes: [insert.kind !== 'expression' && { ...changeTo(insert, rows), title: t('Make it a list') }],
          explains: { within: entry },
        });
      }
    }
  },
};
