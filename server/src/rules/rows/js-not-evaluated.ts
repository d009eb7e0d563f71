import { t } from '@vscode/l10n';
import { pairsOf, walk, type Node } from '../../yaml/nodes';
import { readScript } from '../../yaml/static-value';
import { changeTo } from '../fixes';
import type { Rule, TreeCheck } from '../rule';

const NOT_EVALUATED = ['id', 'name', 'group', 'isolate', 'inject', 'intercept'];

export const jsNotEvaluated: Rule = {
  code: 'js-not-evaluated',
  about:
    "`!!js` runs only in `disabled` and in a plugin's `config`. Anywhere else, a group's list of rows included, DSH gets an object instead of its value.",
  isLocal: true,
  row(instance, check) {
    const { row } = instance;
    for (const key of NOT_EVALUATED) walk(row.get(key), (node) => reportScript(node, check));
    const config = row.get('config');
    if (row.isGroup && config) reportScript(config, check);
    if (instance.valuesOf('rows').length > 0) for (const { value } of pairsOf(config)) reportScript(value, check);
  },
  entry({ entry }, check) {
    for (const { name, value } of entry.pairs) if (['id', 'name', 'insert'].includes(name)) reportScript(value, check);
  },
};

function reportScript(node: Node, { report }: TreeCheck): void {
  if (node.kind !== 'expression') return;
  const value = readScript(node.code, {});
  report({
    at: node,
    severity: 'warning',
    message: t(
      'DSH does not evaluate {0} here, only in "disabled" and in a plugin\'s config. Write the value out.',
      '!!js',
    ),
    fixes: [(Array.isArray(value) || ['string', 'boolean', 'number'].includes(typeof value)) && changeTo(node, value)],
  });
}
