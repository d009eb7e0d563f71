import { t } from '@vscode/l10n';
import { describeFault } from '../../schema/describe-fault';
import { faultsOf } from '../../schema/faults';
import { formats } from '../../schema/formats';
import { pairOf } from '../../yaml/nodes';
import { markOf } from '../config/faults';
import { mendValue } from '../config/mend-value';
import { didYouMean, renameKey, say } from '../fixes';
import type { Rule } from '../rule';

export const presetMetadata: Rule = {
  code: 'preset-metadata',
  about:
    'DSH silently drops a field of `preset.yml` that has the wrong type, and reads only `name`, `description` and `order`.',
  file({ file, role, report }) {
    const { root, problems } = file.yaml;
    if (role !== 'metadata' || !root || problems.length > 0) return;
    if (root.kind !== 'mapping') {
      return report({
        at: file.firstLine,
        severity: 'warning',
        message: say(t('This file must be a map of keys.'), t('DSH silently ignores this whole file.')),
      });
    }
    for (const fault of faultsOf(root.value, formats().metadata)) {
      const pair = pairOf(root, String(fault.path[0]));
      if (!pair) continue;
      if (fault.kind !== 'unknown-key') {
        report({
          at: markOf(pair.value),
          severity: 'warning',
          message: say(describeFault(fault), t('DSH silently drops it.')),
          fixes: [mendValue(pair.value, fault)],
        });
        continue;
      }
      const meant =
        fault.meant ?? (/^(title|label|displayName)$/.test(pair.name) && !pairOf(root, 'name') ? 'name' : undefined);
      // Other tools keep their own fields here.
      const severity = meant || /^(default|model|plugins|tools|prompt|persona)$/.test(pair.name) ? 'warning' : 'hint';
      report({
        at: pair.key,
        severity,
        message: say(t('DSH ignores "{0}" here.', pair.name), didYouMean(meant)),
        fixes: [!!meant && renameKey(pair, meant)],
      });
    }
  },
};
