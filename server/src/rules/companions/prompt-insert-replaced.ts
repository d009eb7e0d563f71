import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { at, type Draft } from '../../edits/draft';
import { overridingPart } from '../../edits/override-config';
import { libraryOf } from '../../model/prompt-profiles/library';
import { get, pairOf, pairsOf, type Node, type Pair } from '../../yaml/nodes';
import { guess } from '../fixes';
import type { Fix, Rule } from '../rule';

const hasText = ({ value: { value } }: Pair): boolean => (Array.isArray(value) ? value.length > 0 : !!value);

export const promptInsertReplaced: Rule = {
  code: 'prompt-insert-replaced',
  about:
    'Editing a prompt section or profile in DSH, or in our editor, writes an override and leaves the insert as it was. Changing the text in the insert then has no effect.',
  tree({ host, preset, report }) {
    if (preset) return;
    const { sections, profiles } = libraryOf(host);
    for (const { instance } of [...sections.all, ...profiles.all]) {
      const [inserted, live] = [get(instance.row.node, 'config'), instance.row.get('config')];
      if (!inserted || live?.kind !== 'mapping' || live === inserted) continue;
      const stale = ['body', 'sections', 'title']
        .flatMap((name) => pairOf(inserted, name) ?? [])
        .find((pair) => hasText(pair) && !isDeepStrictEqual(pair.value.value, get(live, pair.name)?.value));
      if (!stale) continue;
      const isOnlyOverride = instance.row.overrides.filter((entry) => get(entry, 'config')).length === 1;
      report({
        at: stale.key,
        severity: 'information',
        message: t('A later entry replaces this, so changing it here has no effect.'),
        related: [{ at: pairOf(live, stale.name)?.key ?? live, message: t('The value in force') }],
        fixes: [live.file === inserted.file && isOnlyOverride && guess(fold(inserted, live))],
      });
    }
  },
};

function fold(inserted: Node, live: Node): Fix {
  const apply = (draft: Draft): void => {
    for (const { name, value } of pairsOf(inserted)) if (!pairOf(live, name)) draft.remove(at(value));
    for (const { name, value } of pairsOf(live)) draft.set(at(inserted, name), value.value);
    draft.remove(at(overridingPart(live.parent as Node)));
  };
  return { title: t('Move the live text here and remove the override'), apply };
}
