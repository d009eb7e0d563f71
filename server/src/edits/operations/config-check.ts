import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import type { Instance } from '../../model/rows/instance';
import { factsOf } from '../../release/plugin-facts';
import { describeFault, nameOf } from '../../schema/describe-fault';
import type { Fault } from '../../schema/faults';
import { keysOf } from '../../schema/schema';

/** Refuses config that the plugin would reject or ignore. With `keys`, only they are judged. No value is quoted. */
export function checkConfig({ row, faults, config, plugin }: Instance, keys?: readonly string[]): void {
  const isJudged = (key: unknown): boolean => keys?.includes(String(key)) ?? true;
  // A schema from the table of releases may lack some keys.
  const fault = faults.find(({ kind, path }) => isJudged(path[0]) && !(kind === 'unknown-key' && plugin?.approximate));
  if (fault) throw new Refusal(describe(fault, row.label));
  for (const conflict of factsOf(row.name)?.conflicts?.(config, keysOf(plugin?.config)) ?? [])
    if (conflict && conflict.keys.some(isJudged)) throw new Refusal(conflict.message);
}

function describe(fault: Fault, label: string): string {
  return fault.kind === 'unknown-key' ? t('{0} has no option "{1}".', label, nameOf(fault)) : describeFault(fault);
}
