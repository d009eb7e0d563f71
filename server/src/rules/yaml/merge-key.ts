import { t } from '@vscode/l10n';
import { isRecord } from '../../base/collections';
import { at, type Draft } from '../../edits/draft';
import { pairHolding, pairOf, spanOf } from '../../yaml/nodes';
import type { Rule } from '../rule';

export const mergeKey: Rule = {
  code: 'merge-key',
  about: "Anchors and aliases work in DSH's dialect, but `<<` is an ordinary key, so whatever it holds is lost.",
  node(node, { report }) {
    const merge = pairOf(node, '<<');
    if (!merge) return;
    const merged: Record<string, unknown> = Object.assign(
      {},
      ...[merge.value.value].flat().filter(isRecord).toReversed(),
    );
    const apply = (draft: Draft): void => {
      const fresh = Object.entries(merged).filter(([key]) => !pairOf(node, key));
      for (const [key, value] of fresh.toReversed()) draft.set(at(node, key), value, ['<<']);
      draft.remove(at(merge.value));
    };
    const holder = pairHolding(node);
    report({
      at: merge.key,
      severity: 'warning',
      message: t('DSH does not merge "<<", so these keys are lost. Write them out.'),
      fixes: [{ title: t('Write the keys out'), apply }],
      explains: {
        within: holder ? spanOf(holder) : node,
        rules: [
          'config-missing-key',
          'row-shape',
          'patch-drops-keys',
          'patch-target',
          'mcp-server',
          'registered-twice',
        ],
      },
    });
  },
};
