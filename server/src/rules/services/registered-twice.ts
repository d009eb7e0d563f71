import { t } from '@vscode/l10n';
import type { Instance } from '../../model/rows/instance';
import { realmOf, type Mount, type Registered } from '../../model/rows/mount';
import type { Row } from '../../model/rows/row';
import { type Registration } from '../../release/catalog';
import { factsOf } from '../../release/plugin-facts';
import { ROLES } from '../../release/roles';
import { pairsOf, type Span } from '../../yaml/nodes';
import { guess, removeRow, say } from '../fixes';
import type { Report, Rule, TreeCheck } from '../rule';

/** Each kind with the service that keeps its names, so that an isolated copy of that service starts afresh. */
const REGISTRIES: Partial<Record<Registration['kind'], string>> = {
  service: '',
  presentation: 'tools',
  tool: 'tools',
  section: 'systemPrompt',
  context: 'systemPrompt',
  variable: 'systemPrompt',
  command: 'commands',

  'skill-provider': 'skills',
  'subagent-provider': 'subagents',
  'terminal-backend': 'terminals',
  'mcp-server': 'tools',
};

export const registeredTwice: Rule = {
  code: 'registered-twice',
  about:
    'Two rows register the same tool, prompt section, command, skill provider, MCP server name, or service in one realm. A second persona is the usual case: it fails up to 0.2.2, and replaces the first in later releases.',
  tree(check) {
    const { mount } = check;
    const blamed = new Set<Instance>();
    for (const [kind, registry] of Object.entries(REGISTRIES) as [Registration['kind'], string][]) {
      const realms = new Map<Row | string | undefined, Map<string, Registered>>();
      // Subagent providers are the one kind that a preset shares with the host.
      for (const item of kind === 'subagent-provider' ? mount.visible(kind) : mount.registered(kind)) {
        if (isDormant(item.by, mount)) continue;
        if (kind === 'tool' && takesReservedName(item)) check.report(describeReserved(item, check));
        const realm = realmOf(item.by.row, registry || item.name)?.key;
        const names = realms.get(realm) ?? new Map<string, Registered>();
        const first = names.get(item.name);
        realms.set(realm, first ? names : names.set(item.name, item));
        if (!first || blamed.has(item.by) || areAlternatives(first, item)) continue;
        const isOverride = kind === 'section' && mount.environment.features.sectionOverrides;
        // DSH's own tools share sections on purpose.
        if (isOverride && item.text === undefined && first.text === undefined && !item.name.startsWith('deployment:'))
          continue;
        blamed.add(item.by);
        check.report(isOverride ? describeOverride(first, item) : describeClash(first, item, check));
      }
    }
  },
};

/** A subagent row registers its tool only once its provider exists. */
function isDormant({ row, config }: Instance, mount: Mount): boolean {
  return (
    row.name === ROLES.subagentTool && !mount.visible('subagent-provider').some(({ name }) => name === config.provider)
  );
}

/** Two gates that we cannot read, or two branches of one plugin's code, most likely exclude each other. */
function areAlternatives(first: Registered, second: Registered): boolean {
  if (first.by !== second.by) return !first.by.enabled && !second.by.enabled;
  return !first.by.module.scan || !!first.conditional || !!second.conditional;
}

const takesReservedName = ({ name, by }: Registered): boolean =>
  name === 'run_code' && (!!by.module.scan || by.config.toolName === name);

function describeReserved(item: Registered, { failure }: TreeCheck): Report {
  const message = say(t('DSH keeps the tool name "{0}" for Code Mode.', item.name), failure);
  return { at: markOf(item), severity: item.by.enabled && !item.conditional ? 'error' : 'warning', message };
}

function describeOverride(first: Registered, second: Registered): Report {
  return {
    at: markOf(second),
    origin: (second.by.row.node.aliasOf ? second : first).by.row.node,
    severity:
      first.by.enabled && second.by.enabled && !first.conditional && !second.conditional ? 'warning' : 'information',
    message: say(
      t('{0} already registers {1}.', first.by.row.label, describe(second)),
      t('This one replaces its text.'),
    ),
    related: [{ at: markOf(first), message: t('Registered here first') }],
    fixes: [first.by !== second.by && guess(removeRow(first.by.row.node))],
  };
}

const isDeferred = ({ kind, name, by }: Registered): boolean =>
  kind === 'tool' && !!factsOf(by.row.name)?.deferredTools?.test(name);

function describeClash(first: Registered, second: Registered, { failure }: TreeCheck): Report {
  const bothRun = first.by.enabled && second.by.enabled;
  const isLogged = isDeferred(first) || isDeferred(second);
  const isSure = bothRun && !isLogged && !first.conditional && !second.conditional;
  return {
    at: markOf(second),
    origin: (second.by.row.node.aliasOf ? second : first).by.row.node,
    severity: isSure ? 'error' : bothRun && (isLogged || second.kind === 'presentation') ? 'warning' : 'information',
    message: say(
      t('{0} already registers {1}.', first.by.row.label, describe(second)),
      isSure && failure,
      t('Keep one of the two, or give them different names.'),
    ),
    related: [{ at: markOf(first), message: t('Registered here first') }],
    fixes: [first.by !== second.by && guess(removeRow(second.by.row.node))],
  };
}

/** The config value that chose the name, or else the row. */
export function markOf({ by, name }: Registered): Span {
  return (
    pairsOf(by.row.get('config')).find((pair) => /Name$|Type$/.test(pair.name) && pair.value.value === name)?.value ??
    by.row.head
  );
}

function describe({ kind, name }: Registered): string {
  if (kind === 'tool') return t('the tool "{0}"', name);
  if (kind === 'section')
    return name.startsWith('deployment:persona') ? t('a persona') : t('the prompt section "{0}"', name);
  if (kind === 'service') return t('the service "{0}"', name);
  return kind === 'presentation' ? t('how tools are presented') : `"${name}"`;
}
