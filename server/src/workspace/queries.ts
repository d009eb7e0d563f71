import { basename, join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { storedPath } from '../disk/spelling';
import { diffOf } from '../features/diff';
import { aroundPatch, effectiveConfig } from '../features/effective-config';
import { detail, errorsOf, summarize } from '../features/preset-summary';
import { comparisonText } from '../features/preview/compare';
import { preview } from '../features/preview/preview';
import type { PreviewOptions } from '../features/preview/types';
import { GIT_BASH_PLUGIN, hasWorkflowTool } from '../features/ptc-cordis/derive';
import { pendingChanges, ptcCordisState, variantIn } from '../features/ptc-cordis/materialize';
import { hostTree } from '../features/tree/host-tree';
import type { Subject } from '../features/tree/item';
import { presetTree } from '../features/tree/preset-tree';
import { roleOf } from '../model/home/file-roles';
import { requireRow } from '../model/rows/row-keys';
import { masked } from '../model/secrets';
import { offeredPlugins } from '../release/offers';
import { KNOWN_RELEASES, describeUnknownTarget, getReleaseLine, resolveTarget } from '../release/versions';
import { keysOf } from '../schema/schema';
import type { Request } from './perform';
import { PROMPT_PROFILE_QUERIES } from './prompt-profile-queries';
import type { Workspace } from './workspace';

/** The editor that asks, for the queries that need more than the workspace. */
export interface Asker {
  readonly signal: AbortSignal;
  readonly isTrusted: boolean;
  /** The home is still being checked for the first time. The views are told when it has been. */
  readonly isChecking: boolean;
  /** Brings the views and the diagnostics up to date with files that were written. */
  showChanges(): void;
  /** Shows the progress of learning, and then its results. */
  showLearning(learning: Promise<void>): Promise<void>;
}

/** The tree of a large home does not wait for more presets than these to be checked. */
const FIRST_SCREEN = 20;

/** What the editor's views ask. The protocol takes its types from this table. */
export const QUERIES = {
  ...PROMPT_PROFILE_QUERIES,

  status: ({ status }: Workspace) => status,

  /** The newest release of each line, oldest first. */
  releases: () => [...new Map(KNOWN_RELEASES.map((version) => [getReleaseLine(version), version])).values()],

  /** The release that `text` names, or why it names none. */
  resolveRelease({ status }: Workspace, { text }: { text: string }): { version?: string; error?: string } {
    const version = resolveTarget(text, status.installation?.version);
    return version ? { version } : { error: describeUnknownTarget(text) };
  },

  tree: ({ home }: Workspace, { view, subject }: { view: 'presets' | 'host'; subject?: Subject }, asker?: Asker) =>
    view === 'host'
      ? hostTree(home(), subject)
      : presetTree(home(), subject, asker?.isChecking ? FIRST_SCREEN : undefined),

  presets: ({ home }: Workspace) =>
    [...home().presets(), ...home().strandedPresets.filter(({ id }) => !home().preset(id))].map((preset) =>
      summarize(home(), preset),
    ),

  preset: ({ home }: Workspace, { preset }: { preset: string }) => detail(home(), home().require(preset)),

  /** What a file is to DSH, and the preset at a place in it. */
  whatIs(workspace: Workspace, { path, line = 0 }: { path: string; line?: number }) {
    const home = workspace.home();
    const file = storedPath(path);
    const document = workspace.document(file);
    const atLine =
      document && (document.presetAt(document.file.offsetAt({ line, character: 1000 })) ?? document.presets[0]);
    const preset =
      atLine ??
      home.presets().find(({ directory }) => file.startsWith(directory) && /[\\/]/.test(file.charAt(directory.length)));
    const isPlugin = !!preset && !preset.isShipped && preset.mount.running.some(({ module }) => module.path === file);
    return { role: roleOf(home, file), preset: preset && home.keyOf(preset), isPlugin };
  },

  /** The presets that the release in use would not load. */
  needingAttention: ({ home }: Workspace) =>
    [
      ...home()
        .presets()
        .filter((preset) => !preset.isShipped && errorsOf(home(), preset).length > 0),
      ...home().strandedPresets.filter(({ id }) => !home().preset(id)),
    ].map(({ id }) => id),

  firstError(workspace: Workspace, { path }: { path: string }) {
    const { message = '', fixes = [] } =
      workspace.findings(storedPath(path)).find(({ severity }) => severity === 'error') ?? {};
    return { message, fixes: fixes.map(({ title }) => title) };
  },

  plugins({ home }: Workspace, { preset }: { preset: string }) {
    const used = new Set(
      home()
        .require(preset)
        .mount.instances.map(({ row }) => row.name),
    );
    return offeredPlugins(home().setup.catalog, true).map(({ name, plugin, isUsual }) => ({
      name,
      description: plugin.description,
      tools: plugin.registers.filter(({ kind }) => kind === 'tool').map((tool) => tool.name),
      isUsual,
      isUsed: used.has(name),
    }));
  },

  /** A host row's options with their values, for a picker. */
  hostSettings({ home }: Workspace, { row }: { row: string }) {
    const { plugin, config } = requireRow(home().host.mount, row);
    return Object.entries(keysOf(plugin?.config, config)).map(([name, schema]) => ({
      name,
      schema,
      value: typeof config[name] === 'symbol' ? undefined : masked(config[name], [name]),
      isMasked: JSON.stringify(masked(config[name], [name])) !== JSON.stringify(config[name]),
    }));
  },

  ptcCordis: ({ home }: Workspace) => ({
    state: ptcCordisState(home()),
    variant: variantIn(home()),
    hasWorkflow: hasWorkflowTool(home()),
    hasGitBash:
      home().host.bundleNames().includes(GIT_BASH_PLUGIN) || home().host.mount.withName(GIT_BASH_PLUGIN).length > 0,
  }),

  ptcCordisDiff: ({ home }: Workspace) =>
    pendingChanges(home())
      .filter(({ path }) => !basename(path).startsWith('.'))
      .map(diffOf),

  preview(workspace: Workspace, { preset, ...options }: PreviewOptions & { preset: string }) {
    const home = workspace.homeFor(options);
    // Another release may not list it, but finds it by its place.
    return preview(home, home.find(preset) ?? home.require(home.placeOf(workspace.home().require(preset))), options);
  },

  comparison: ({ home }: Workspace, { preset }: { preset: string }) => comparisonText(home(), home().require(preset)),

  effectiveConfig: ({ home }: Workspace, { patch }: { patch?: string }) =>
    effectiveConfig(home(), patch ? home().hostFor(storedPath(patch)) : home().host),

  aroundPatch: ({ home }: Workspace, { patch }: { patch: string }) =>
    aroundPatch(home().hostFor(storedPath(patch)), storedPath(patch)),

  async perform(workspace: Workspace, request: Request, asker: Asker) {
    const result = await workspace.perform(request);
    if (!request.dryRun) asker.showChanges();
    return result;
  },

  verify(workspace: Workspace, { preset }: { preset: string }, { isTrusted, signal }: Asker) {
    if (!isTrusted) throw new Refusal(t("This runs the preset's code, so it needs a trusted workspace."));
    return workspace.verify(preset, { signal });
  },

  relearn: (workspace: Workspace, _params: undefined, asker: Asker) => asker.showLearning(workspace.learn(true)),

  /** The command line that starts the user's own DSH. */
  async launch(workspace: Workspace) {
    const { node } = await workspace.probeOptions();
    const { directory, installation, profile, overlays } = workspace.home().setup;
    const script = join(installation?.directory ?? '', 'lib/bin.js');
    const args = [script, '--profile', profile, ...overlays.flatMap((path) => ['--patch', path])];
    return { program: node, args, env: { DSH_HOME: directory } };
  },
};
