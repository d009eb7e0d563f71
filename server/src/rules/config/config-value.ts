import { t } from '@vscode/l10n';
import { describeFault } from '../../schema/describe-fault';
import type { Fault } from '../../schema/faults';
import { get, pairHolding, type Node } from '../../yaml/nodes';
import { guess, removeKey, say } from '../fixes';
import type { Fix, Rule } from '../rule';
import { markOf, nearestNode } from './faults';
import { mendValue } from './mend-value';

export const configValue: Rule = {
  code: 'config-value',
  about:
    'A value has the wrong type, or is outside the range or choices that the plugin\'s schema or code allows. Nothing is coerced: `"1"` is not a number, and `yes` is not a boolean.',
  isLocal: true,
  start(instance, check) {
    const config = instance.row.get('config');
    for (const fault of instance.faults) {
      const node =
        fault.kind === 'missing' || fault.kind === 'unknown-key' ? undefined : nearestNode(config, fault.path);
      if (!node) continue;

      const isWord = fault.schema.type === 'boolean' && /^(yes|no|on|off)$/i.test(String(fault.value));
      const message = say(describeFault(fault), isWord && t('DSH reads yes, no, on and off as text.'), check.failure);
      check.report({
        at: markOf(node),
        severity: 'error',
        message,
        fixes: [node === get(config, ...fault.path) && (mendValue(node, fault) ?? backToDefault(node, fault))],
      });
    }
  },
};

function backToDefault(node: Node, { schema }: Fault): Fix | undefined {
  const pair = schema.default === undefined || schema.required ? undefined : pairHolding(node);
  return pair && guess({ ...removeKey(pair), title: t('Remove "{0}" to get its default', pair.name) });
}
