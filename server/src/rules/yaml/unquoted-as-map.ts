import { t } from '@vscode/l10n';
import { pairHolding, sourceOf, spanOf } from '../../yaml/nodes';
import { renderFlow } from '../../yaml/render';
import { rewrite } from '../fixes';
import type { Rule } from '../rule';

export const unquotedAsMap: Rule = {
  code: 'unquoted-as-map',
  about: 'YAML reads `!!js a ? b : c` and `{{name}}` as maps unless they are in quotes.',
  node(node, { report }) {
    if (node.kind !== 'mapping') return;
    const key = node.pairs[0]?.key;
    if (key?.kind !== 'expression' && key?.kind !== 'mapping') return;
    const holder = pairHolding(node);
    const explains = { within: holder ? spanOf(holder) : node };
    if (key.kind === 'expression') {
      const code = node.file.span(key.contentStart, node.end);
      const message = t(
        'The ": " in this expression makes YAML read it as a map, so it never runs. Put the expression in quotes.',
      );
      report({
        at: node,
        severity: 'warning',
        message,
        explains,
        fixes: [rewrite(t('Add quotes'), code, JSON.stringify(sourceOf(code)))],
      });
    } else if (node.flow) {
      const message = t('Without quotes, YAML reads this as a map rather than as text.');
      report({
        at: node,
        severity: 'warning',
        message,
        explains,
        fixes: [rewrite(t('Add quotes'), node, renderFlow(sourceOf(node)))],
      });
    }
  },
};
