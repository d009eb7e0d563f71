import { t } from '@vscode/l10n';
import { libraryOf, type Entry } from '../../model/prompt-profiles/library';
import { get, type Span } from '../../yaml/nodes';
import type { Rule } from '../rule';

const idOf = ({ instance: { row } }: Entry): Span => get(row.get('config'), 'id') ?? row.head;

export const promptDuplicateId: Rule = {
  code: 'prompt-duplicate-id',
  about: 'Two prompt sections, or two prompt profiles, have the same `config.id`. The later row hides the earlier.',
  tree({ host, preset, report }) {
    if (preset) return;
    const { sections, profiles } = libraryOf(host);
    for (const shelf of [sections, profiles]) {
      for (const hidden of shelf.all) {
        const winner = shelf.get(hidden.id);
        // Equal row ids are a graver mistake, which has its own rule.
        if (hidden.state !== 'on' || !winner || winner.key === hidden.key) continue;
        report({
          at: idOf(winner),
          severity: 'warning',
          message: t('"{0}" has the id "{1}" too. This later row hides it.', hidden.key, hidden.id),
          related: [{ at: idOf(hidden), message: t('The other row with this id') }],
        });
      }
    }
  },
};
