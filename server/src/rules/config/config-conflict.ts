import { factsOf } from '../../release/plugin-facts';
import { isFatal } from '../../schema/faults';
import { keysOf } from '../../schema/schema';
import { get } from '../../yaml/nodes';
import { UNKNOWN } from '../../yaml/static-value';
import { say } from '../fixes';
import type { Rule } from '../rule';
import { markOf } from './faults';

export const configConflict: Rule = {
  code: 'config-conflict',
  about: "Values that are each valid do not fit together, by a check in the plugin's code.",
  isLocal: true,
  start(instance, check) {
    const { row, given } = instance;
    const facts = factsOf(row.name);
    if (!facts?.conflicts || !instance.plugin || given === UNKNOWN || instance.faults.some(isFatal)) return;
    for (const conflict of facts.conflicts(instance.config, keysOf(instance.plugin.config))) {
      const node = conflict && conflict.keys.map((key) => get(row.get('config'), key)).find(Boolean);
      if (!conflict || !node || conflict.keys.some((key) => instance.config[key] === UNKNOWN)) continue;

      check.report({ at: markOf(node), severity: 'error', message: say(conflict.message, check.failure) });
    }
  },
};
