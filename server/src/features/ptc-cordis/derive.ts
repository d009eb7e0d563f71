import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { freshId } from '../../edits/isolate';
import { REGISTRY_CODE, REGISTRY_FILE, withPrivateRegistry } from '../../edits/private-registry';
import { pathFromBase } from '../../edits/rebase';
import { rowsAsFile, type Metadata } from '../../edits/store-preset';
import { rowListOf } from '../../edits/writable';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { ownSkillRoot } from '../../model/home/skills';
import type { Row } from '../../model/rows/row';
import { dsh } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { isOlder, parseVersion } from '../../release/versions';
import { YamlEditor } from '../../yaml/editor';
import { get, pathOf, stringOf, type Path } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { verbatimItems } from '../../yaml/verbatim';

export const PTC_CORDIS = 'ptc-cordis';
export const GIT_BASH_PLUGIN = 'dsh-gitbash-shell';

export interface Variant {
  readonly workflow: boolean;
  readonly gitBash: boolean;
}

export interface Derived {
  readonly base: string;
  /** The release has no `cordis` preset, because `base` includes its tools. */
  readonly isCopyOfBase: boolean;
  readonly metadata: Metadata;
  readonly rows: SourceFile;
  /** By path in the preset's folder. */
  readonly files: Readonly<Record<string, string>>;
  readonly skillsFrom?: string;
}

/** The installed presets that ptc-cordis is derived from. `cordis` is absent where `base` has replaced it. */
interface SourcePresets {
  readonly base: Preset;
  readonly cordis?: Preset;
}

const WORKFLOW_TOOL = dsh('tool-workflow');
const WORKFLOW_PLUGINS = [WORKFLOW_TOOL, dsh('workflow-worker-thread'), dsh('workflow-ptc')];
/** These rows select native tool calls in `cordis`, and would conflict with Code Mode. */
const PRESENTATION_PLUGINS: readonly string[] = [ROLES.toolPresentation, ROLES.nativeRegistry];

const CODE_MODE = 'You call tools by writing programs for `run_code`, and the Cordis tools are no exception';
const CODE_MODE_DEFINE = `${CODE_MODE}: inspect, define and run plugins from inside such a program.`;
const CODE_MODE_INSPECT = `${CODE_MODE}: inspect the running harness from inside such a program.`;
const NO_TOOL_CARDS =
  'Calls made inside `run_code` have no card of their own in the conversation, so plugin UI in the `tool.view.cordis` slot is never shown, even when the call reports success. Whatever a skill says, put plugin UI in another slot, such as the sidebar.';

function findSourcePresets(home: Home): SourcePresets | undefined {
  const { declaresPresets, shippedIds } = home.setup.release;
  const installed = declaresPresets ? home.declaredIn(home.host) : home.presets().filter(({ isShipped }) => isShipped);
  // A user's preset may have the id `ptc` before DSH ships it, or `cordis` after DSH removed it.
  const [ptc, code, cordis] = ['ptc', 'code', 'cordis'].map((id) =>
    installed.find((preset) => preset.id === id && (preset.isDshOwn || shippedIds.includes(id))),
  );
  const base = ptc ?? code;
  return home.host.isExact && base ? { base, cordis } : undefined;
}

function requireSourcePresets(home: Home): SourcePresets {
  const sources = findSourcePresets(home);
  const { installation, release } = home.setup;
  if (!sources && installation && installation.version !== release.version)
    throw new Refusal(t('ptc-cordis can be made only for the installed DSH {0}.', installation.version));
  if (!sources) throw new Refusal(t('ptc-cordis is derived from the presets of an installed DSH, and none was found.'));
  if (findRows(sources.cordis ?? sources.base, ROLES.cordisTool).length === 0)
    throw new Refusal(
      t(
        'Cannot derive ptc-cordis: preset "{0}" has no {1} row.',
        (sources.cordis ?? sources.base).id,
        ROLES.cordisTool,
      ),
    );
  return sources;
}

const listRows = ({ mount }: Preset): Row[] => mount.instances.map(({ row }) => row);

const findRows = (preset: Preset, name: string): Row[] => listRows(preset).filter((row) => row.name === name);

/** The row of `preset` that corresponds to `row` of another preset. A plugin that each uses once may differ in id. */
function findMatchingRow(preset: Preset, row: Row, owner: Preset): Row | undefined {
  const candidates = findRows(preset, row.name ?? '');
  const isUnique = !row.isGroup && candidates.length === 1 && findRows(owner, row.name ?? '').length === 1;
  return isUnique ? candidates[0] : candidates.find(({ id }) => id === row.id);
}

/** The path of `row` within the row list of `preset`. */
const getRowPath = (preset: Preset, row: Row): Path => pathOf(row.node).slice(pathOf(rowListOf(preset)).length);

/** Whether the installed Code Mode preset has a workflow tool for `Variant.workflow` to switch. */
export function hasWorkflowTool(home: Home): boolean {
  const { base, cordis } = findSourcePresets(home) ?? {};
  return [base, cordis].some((preset) => preset && findRows(preset, WORKFLOW_TOOL).length > 0);
}

/** The installed Code Mode preset, plus what the installed `cordis` preset has for creating plugins. */
export function derive(home: Home, { workflow, gitBash }: Variant): Derived {
  const { base, cordis } = requireSourcePresets(home);
  const isDeclared = home.setup.release.declaresPresets;
  const editor = new YamlEditor(rowsAsFile(base));
  const setDisabled = (name: string, isDisabled: boolean): void => {
    for (const row of findRows(base, name)) editor.set([...getRowPath(base, row), 'disabled'], isDisabled, ['name']);
  };

  if (cordis) {
    const isIncluded = ({ name = '' }: Row): boolean =>
      !PRESENTATION_PLUGINS.includes(name) && (workflow || !WORKFLOW_PLUGINS.includes(name));
    copyConfig(editor, base, cordis, isDeclared);
    copyDisabledConditions(editor, base, cordis, isIncluded);
    copyMissingRows(editor, base, cordis, isIncluded, isDeclared);
  }
  if (!workflow) setDisabled(WORKFLOW_TOOL, true);
  if (gitBash && swapsShell(home)) {
    setDisabled(dsh('tool-bash'), false);
    setDisabled(dsh('tool-pwsh'), true);
  }
  const skillRoot = cordis && !isDeclared ? ownSkillRoot(cordis) : undefined;
  return {
    base: base.id,
    isCopyOfBase: !cordis,
    metadata: {
      name: gitBash ? 'PTC Creator · Git Bash' : 'PTC Creator',
      description: 'Code Mode with the Cordis tools and skills, for creating plugins and presets.',
      order: 5,
    },
    rows: editor.file,
    files: isDeclared ? {} : { [REGISTRY_FILE]: REGISTRY_CODE },
    skillsFrom: skillRoot && home.files.kind(skillRoot) ? skillRoot : undefined,
  };
}

/** Copies the persona, the skill directories and the excluded skills of `cordis`. */
function copyConfig(editor: YamlEditor, base: Preset, cordis: Preset, isDeclared: boolean): void {
  const getConfigValue = (name: string, key: string): unknown =>
    get(findRows(cordis, name)[0]?.get('config'), key)?.value;
  const setConfig = (name: string, keys: Path, value: unknown): void => {
    if (value === undefined) return;
    for (const row of findRows(base, name)) editor.set([...getRowPath(base, row), 'config', ...keys], value);
  };
  // A directory preset gets its own copy of the skills; a declaration resolves them in the installation.
  const skillDirectories = isDeclared
    ? getConfigValue(ROLES.skillSource, 'customSkillDirs')
    : [pathFromBase('skills/')];
  setConfig(ROLES.persona, [], createPersonaConfig(cordis));
  setConfig(ROLES.skillSource, ['customSkillDirs'], skillDirectories);
  setConfig(ROLES.skillTool, ['excludedSkills'], getConfigValue(ROLES.skillTool, 'excludedSkills'));
}

/** Gives each row that `base` disables unconditionally the `disabled` value of its counterpart in `cordis`. */
function copyDisabledConditions(
  editor: YamlEditor,
  base: Preset,
  cordis: Preset,
  isIncluded: (row: Row) => boolean,
): void {
  for (const row of listRows(base).filter(isIncluded)) {
    const counterpart = row.get('disabled')?.value === true && findMatchingRow(cordis, row, base);
    if (!counterpart) continue;
    const path = [...getRowPath(base, row), 'disabled'];
    const condition = counterpart.get('disabled');
    if (condition) editor.set(path, condition.value);
    else editor.remove(path);
  }
}

/** Appends each row that only `cordis` has to the corresponding group of `base`. */
function copyMissingRows(
  editor: YamlEditor,
  base: Preset,
  cordis: Preset,
  isIncluded: (row: Row) => boolean,
  isDeclared: boolean,
): void {
  for (const row of listRows(cordis).filter(isIncluded)) {
    const parent = row.parent && findMatchingRow(base, row.parent, cordis);
    // The rows of a group that `base` lacks are copied with that group.
    if (findMatchingRow(base, row, cordis) || (row.parent && !parent)) continue;
    const listPath = parent ? [...getRowPath(base, parent), 'config'] : [];
    const id = row.id && freshId(row.id, base.mount);
    const copy = { ...(row.node.value as object), id };
    if (row.name === ROLES.cordisTool && !isDeclared)
      editor.insert(listPath, [withPrivateRegistry(copy, (requestedId) => freshId(requestedId, base.mount))]);
    else editor.insert(listPath, id === row.id ? verbatimItems([row.node]) : [copy]);
  }
}

/** The persona of `cordis`, with instructions for the Cordis tools that this release has. */
function createPersonaConfig(cordis: Preset): Record<string, unknown> {
  const canDefinePlugins = cordis.mount.registered('tool').some(({ name }) => name === 'cordis_define');
  const instructions = canDefinePlugins ? [CODE_MODE_DEFINE, NO_TOOL_CARDS] : [CODE_MODE_INSPECT];
  const text = [stringOf(cordis.prompt)?.trimEnd(), ...instructions].filter(Boolean).join('\n\n');
  return { ...(cordis.persona?.row.get('config')?.value as object), [cordis.promptKey]: text };
}

/** From 0.39 the plugin leaves the shell tools as they are, and a swap would make `bash` run PowerShell. */
function swapsShell({ host }: Home): boolean {
  const version = parseVersion(String(host.findPackage(GIT_BASH_PLUGIN)?.manifest.version));
  return !version || isOlder(version, '0.39.0');
}
