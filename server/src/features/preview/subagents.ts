import { t } from '@vscode/l10n';
import { isRecord } from '../../base/collections';
import { stringsOf } from '../../model/code/packages';
import type { Mount } from '../../model/rows/mount';
import { RUN_CODE } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { UNKNOWN } from '../../yaml/static-value';
import { fromRow } from './from-row';
import { hasProvider } from './in-force';
import type { PreviewSubagent, PreviewTool, Variables } from './types';
import { faultIn, interpolate } from './variables';

export function subagentsOf(mount: Mount, tools: readonly PreviewTool[], variables: Variables): PreviewSubagent[] {
  const canReport = !!mount.host?.withName(ROLES.subagentReport).length;
  return mount
    .withName(ROLES.subagentTool)
    .filter((instance) => hasProvider(instance, mount) !== false)
    .map((instance) => {
      const { toolName, provider, persona, agentPreset, toolFilter, backgroundMode } = instance.config;
      const fault = typeof persona === 'string' ? faultIn(persona, variables, mount) : undefined;
      return {
        ...fromRow(instance, mount),
        tool: typeof toolName === 'string' ? toolName : instance.row.label,
        provider: typeof provider === 'string' ? provider : null,
        preset: typeof agentPreset === 'string' ? agentPreset : undefined,
        persona: typeof persona === 'string' ? interpolate(persona, variables) : persona === UNKNOWN ? null : undefined,
        tools: agentPreset ? null : filtered(tools, toolFilter),
        extraTools: canReport && backgroundMode === 'continuable' ? ['report'] : [],
        fault: fault?.isSure ? t('{0} Every call of this subagent will fail.', fault.message) : undefined,
      };
    });
}

function filtered(tools: readonly PreviewTool[], filter: unknown): PreviewSubagent['tools'] {
  if (!filter) return undefined;
  const { allow, deny } = isRecord(filter) ? filter : {};
  if ([filter, allow, deny].flat().includes(UNKNOWN)) return null;
  return tools
    .map(({ name }) => name)
    .filter(
      (name) => name === RUN_CODE || ((!allow || stringsOf(allow).includes(name)) && !stringsOf(deny).includes(name)),
    );
}
