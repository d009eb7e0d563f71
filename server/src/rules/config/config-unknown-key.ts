import { t } from '@vscode/l10n';
import { at, type Draft } from '../../edits/draft';
import type { Row } from '../../model/rows/row';
import { isFatal, type Fault } from '../../schema/faults';
import { keysOf } from '../../schema/schema';
import { get, pairHolding, pairOf, pairsOf, spanOf, type Node, type Pair } from '../../yaml/nodes';
import { changeTo, didYouMean, guess, removeKey, renameKey, say } from '../fixes';
import { SERVICE_RULES } from '../rows/service-keys';
import type { Fix, Report, Rule } from '../rule';
import { nearestNode } from './faults';

export const configUnknownKey: Rule = {
  code: 'config-unknown-key',
  about:
    'The plugin has no such option. Most plugins ignore it, so a typo silently keeps the default; a few refuse it.',
  isLocal: true,
  start(instance, check) {
    const { row, plugin } = instance;
    const config = row.get('config');
    if (!config || !plugin) return;
    const isKnownWhole = !plugin.open && !plugin.approximate && plugin.plane === 'preset';
    for (const pair of !plugin.config && isKnownWhole ? pairsOf(config) : []) {
      const problem = t('{0} takes no options, so DSH ignores "{1}".', row.label, pair.name);
      check.report({ at: pair.key, severity: 'warning', ...advice(pair, row, undefined, problem) });
    }
    const isRefused = instance.faults.some(isFatal);
    for (const fault of instance.faults.filter(({ kind }) => kind === 'unknown-key')) {
      const name = String(fault.path.at(-1));
      // The snapshot of an older release lacks the keys that were added since.
      const isSure = !plugin.approximate || !!fault.meant;
      const fails = isSure && isFatal(fault);
      const severity = fails ? 'error' : isSure ? 'warning' : 'information';
      const message = fails
        ? say(t('{0} has no option "{1}".', row.label, name), check.failure)
        : t('{0} has no option "{1}", so DSH ignores it.', row.label, name);
      const pair = pairOf(get(config, ...fault.path.slice(0, -1)), name);
      if (pair) check.report({ at: pair.key, severity, ...advice(pair, row, fault, message) });
      // Inside a script, all faults share one place, and the fatal one should speak.
      else if (fails || !isRefused) check.report({ at: nearestNode(config, fault.path) ?? config, severity, message });
    }
  },
};

function advice(
  pair: Pair,
  row: Row,
  fault: Fault | undefined,
  problem: string,
): Pick<Report, 'message' | 'fixes' | 'explains'> {
  const config = pair.value.parent as Node;
  if (config === row.get('config') && ['disabled', 'isolate', 'inject'].includes(pair.name)) {
    const apply = (draft: Draft): void => {
      draft.set(at(config.parent as Node, pair.name), pair.value.value, ['name', 'id']);
      draft.remove(at(pairsOf(config).length === 1 ? config : pair.value));
    };
    const fix: Fix | false = !row.get(pair.name) && { title: t('Move it out of "config"'), apply };
    const explains = { within: row.node, rules: [...SERVICE_RULES, 'registered-twice'] };
    return { message: say(problem, t('It belongs on the row, beside "name".')), fixes: [fix], explains };
  }
  if (pair.name === 'config' && pair.value.kind === 'mapping' && pairsOf(config).length === 1) {
    return {
      message: say(problem, t('Its keys belong one level up.')),
      fixes: [{ ...changeTo(config, pair.value.value), title: t('Remove "{0}"', 'config:') }],
      explains: { within: row.node, rules: ['config-missing-key'] },
    };
  }
  if (fault?.meant) return { message: say(problem, didYouMean(fault.meant)), fixes: [renameKey(pair, fault.meant)] };
  const keys = keysOf(fault?.schema);
  const absent = Object.keys(keys).filter((key) => keys[key]?.required && !get(config, key));
  const holder = pairHolding(config);
  // One stranger and one required key that is absent are one mistake.
  if (absent.length === 1 && absent[0] && holder && keys[absent[0]]?.type === typeof pair.value.value) {
    const explains = { within: spanOf(holder), rules: ['config-missing-key'] };
    return {
      message: say(t('{0} requires {1}.', row.label, `"${absent[0]}"`), t('It has no option "{0}".', pair.name)),
      fixes: [renameKey(pair, absent[0])],
      explains,
    };
  }
  const known = Object.keys(keys);
  return {
    message: say(problem, known.length > 0 && known.length <= 12 && t('The keys are: {0}.', known.join(', '))),
    fixes: [fault?.schema.closed ? removeKey(pair) : guess(removeKey(pair))],
  };
}
