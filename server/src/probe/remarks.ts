import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { isRecord } from '../base/collections';
import { sentences } from '../base/sentences';
import { locate, type FileLocation } from '../features/location';
import type { Preset } from '../model/home/preset';
import type { Instance } from '../model/rows/instance';
import { dsh, type ToolSchema } from '../release/catalog';
import { ROLES } from '../release/roles';
import { get, type Span } from '../yaml/nodes';
import { ENVIRONMENT_LOG, STARTUP_WARNING } from './adapters/logs';
import { fatalText } from './errors';
import type { PresetReport, RowReport } from './messages';

export interface Remark {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly row?: string;
  readonly at?: FileLocation;
}

const LONGEST_QUOTE = 2000;

function remark(preset: Preset, severity: Remark['severity'], message: string, on: Instance | undefined): Remark {
  // A host row went wrong where it was last changed.
  const place = on ? (on.row.overrides.at(-1) ?? on.row.head) : (skippedEntryIn(message, preset) ?? preset.head);
  return { severity, message, row: on?.row.label, at: locate(place) };
}

/** Something that DSH said, on the row that it is about. */
export function remarkOn(preset: Preset, severity: Remark['severity'], message: string): Remark {
  return remark(preset, severity, message, rowIn(message, preset));
}

/** DSH's errors and unprinted log lines, and the losses that it keeps quiet about. `stderr` is all that it printed. */
export function remarksOn(preset: Preset, report: PresetReport, stderr: string): Remark[] {
  const { failure, rows = [], tools = [], logs = [] } = report;
  const warn = (on: Instance | undefined, message: string): Remark => remark(preset, 'warning', message, on);
  const silent = rows.filter((row) => isSilentServer(row, tools));
  // DSH prints skipped bundles and entries itself, and logs the rest.
  const printed = stderr.split('\n').filter((line) => STARTUP_WARNING.test(line));
  const lines = [...printed, ...logs].filter(
    (line) =>
      !ENVIRONMENT_LOG.test(line) && !isEcho(line, failure?.message) && !rows.some((row) => isOurDoing(line, row)),
  );
  return [
    ...(failure ? errorsOn(preset, failure.message, stderr) : []),
    ...rows.flatMap((row) =>
      row.error ? [warn(instanceOf(preset, row), t('It failed after the preset had mounted: {0}', row.error))] : [],
    ),
    ...silent.map((row) => warn(instanceOf(preset, row), silence(row, stderr, lines))),
    ...tools
      .filter(isMalformed)
      .map(({ name }) =>
        warn(
          ownerOfTool(preset, report, name),
          t(
            'The parameters of the tool "{0}" are not a JSON Schema of an object, so the model gets them malformed.',
            name,
          ),
        ),
      ),
    ...lines
      .filter((line) => !silent.some((row) => isAboutServer(line, row)))
      .map((line) => remarkOn(preset, 'warning', line.replace(/^scope: /, ''))),
  ];
}

/** Each group that an error passes through logs it again. */
function isEcho(line: string, error: string | undefined): boolean {
  return !!error?.includes(line.replace(/^\S+: (agent preset \S+: )?(\w*Error\b[^:]*: )?/, ''));
}

const isAboutServer = (line: string, { config }: RowReport): boolean =>
  line.includes(`mcp-client(${String(config?.serverName)})`);

/** A remote MCP server is out of reach only because the check is offline. */
function isOurDoing(line: string, row: RowReport): boolean {
  const { name, config } = row;
  const url = String(config?.url);
  if (name !== ROLES.mcpClient || !URL.canParse(url)) return false;
  return isAboutServer(line, row) || line.includes(`to ${new URL(url).hostname}:`);
}

/** One error for each row, where DSH lists several. After a crash, only the stack names the plugin. */
function errorsOn(preset: Preset, message: string, stderr: string): Remark[] {
  const parts: { text: string; on: Instance | undefined }[] = [];
  // The preset's id and file are those of the scratch copy, and the remark has its own place.
  const cause = message
    .replace(/^agent-presets: preset ".*?" failed to mount: /, '')
    .replaceAll(/ \([^()]*\.yml\)$/gm, '');
  for (const line of cause.split('\n')) {
    const [on, last] = [rowIn(line, preset), parts.at(-1)];
    if (!last || (on && last.on && on !== last.on && !last.on.row.isGroup)) parts.push({ text: line, on });
    else Object.assign(last, { text: `${last.text}\n${line}`, on: on ?? last.on });
  }
  return parts.map(({ text, on }) => remark(preset, 'error', text, on ?? rowIn(stderr, preset)));
}

/** The row that some of DSH's output is about. Its messages go from the outermost group inward. */
function rowIn(output: string, { mount, host }: Preset): Instance | undefined {
  const dropped = mount.instances.find(({ entryErrors }) =>
    entryErrors.some(({ key }) => output.includes(`(at ${key}`)),
  );
  if (dropped && output.includes('EntryValidationError')) return dropped;
  const started = [...mount.instances, ...host.mount.instances].filter(({ enabled }) => enabled !== false);
  const lastMentioned = (marksOf: (instance: Instance) => string[]): Instance | undefined =>
    started
      .map((instance) => ({ instance, index: Math.max(...marksOf(instance).map((mark) => output.lastIndexOf(mark))) }))
      .filter(({ index }) => index >= 0)
      .toSorted((a, b) => b.index - a.index)[0]?.instance;
  return (
    lastMentioned(({ row: { id, name } }) => (id ? [`${id} (${name})`, `entry id: ${id}`] : [`(${name})`])) ??
    lastMentioned(tracesOf) ??
    lastMentioned(({ row, plugin }) => (plugin || row.isGroup ? [] : [`'${row.name}'`])) ??
    // A log line starts with its plugin's name.
    started.find(({ row }) => output.startsWith(`${row.name?.replace(dsh(''), '')}:`))
  );
}

/** How DSH, or a stack trace, refers to a row's file and to what it adds. */
function tracesOf({ module, registers }: Instance): string[] {
  const added = registers.flatMap(({ kind, name }) => {
    if (kind === 'section') return [`section "${name}"`];
    if (kind === 'service') return [`[${name}]`, `[${name},`];
    return kind === 'mcp-server' ? [`mcp-client(${name})`] : [];
  });
  return module.kind === 'file' && module.path ? [...added, `/${basename(module.path)}:`] : added;
}

/** The patch entry that DSH says it skipped. */
function skippedEntryIn(output: string, { host }: Preset): Span | undefined {
  if (!/\bpatch( insert)?: /.test(output)) return undefined;
  const words = output.split(/[\s"]+/);
  return host.composition().applications.find(({ entry, outcome }) => {
    if (outcome === 'inserted' || outcome === 'overrode') return false;
    return outcome === 'no-id' ? output.includes('id is required') : words.includes(String(get(entry, 'id')?.value));
  })?.entry;
}

/** Our row for one that DSH ran. A row without an id gets a random one, so it is known by what it adds. */
export function instanceOf(
  { mount, host }: Preset,
  row: (Pick<RowReport, 'id' | 'name'> & Partial<RowReport>) | undefined,
): Instance | undefined {
  const alike = [...mount.running, ...host.mount.running].filter((instance) => instance.row.name === row?.name);
  const added = new Set([row?.config?.serverName, ...(row?.registers ?? []).map(({ name }) => name)]);
  return (
    alike.find((instance) => instance.row.id === row?.id) ??
    alike.find(({ registers }) => registers.some(({ name }) => added.has(name))) ??
    alike[0]
  );
}

export function ownerOfTool(preset: Preset, { rows = [] }: PresetReport, tool: string): Instance | undefined {
  const row = rows.find(({ registers }) => registers.some(({ kind, name }) => kind === 'tool' && name === tool));
  return row ? instanceOf(preset, row) : preset.mount.visible('tool').findLast(({ name }) => name === tool)?.by;
}

function isSilentServer({ name, state, config }: RowReport, tools: readonly ToolSchema[]): boolean {
  const prefix = `mcp__${String(config?.serverName)}__`;
  return name === ROLES.mcpClient && state === 'active' && !tools.some((tool) => tool.name.startsWith(prefix));
}

function silence(row: RowReport, stderr: string, logs: readonly string[]): string {
  const { config } = row;
  const name = String(config?.serverName);
  if (config?.url) return t('The MCP server "{0}" was not tried, since this check is offline.', name);
  // All servers print to DSH's own stream.
  const printed = fatalText(stderr).slice(0, LONGEST_QUOTE);
  const problem = t('The MCP server "{0}" did not start, or has no tools.', name);
  // DSH's first line has the cause, such as a missing command. The others are about trying again.
  const cause = logs.find((line) => isAboutServer(line, row));
  return [printed ? `${sentences(problem, t('The servers printed:'))}\n${printed}` : problem, cause]
    .filter(Boolean)
    .join('\n');
}

/** The shorthand of DSH's own tools is the usual mistake: a bare map of properties, each with its own `required`. */
function isMalformed({ parameters }: ToolSchema): boolean {
  if (!isRecord(parameters) || parameters.type !== 'object') return true;
  return Object.values(isRecord(parameters.properties) ? parameters.properties : {}).some(
    (property) => isRecord(property) && typeof property.required === 'boolean',
  );
}
