import { isDeepStrictEqual } from 'node:util';
import { isRecord, mapValues, own } from '../base/collections';
import { archiveAround } from '../disk/asar';
import type { Package } from '../model/code/packages';
import type { Files } from '../model/files';
import type { Installation } from '../model/home/setup';
import { flatten, type Row } from '../model/rows/row';
import { servicesOf, type Catalog, type Plugin } from '../release/catalog';
import { refined } from '../release/plugin-facts';
import { ROLES } from '../release/roles';
import type { Introspection } from '../release/snapshot';
import { keysOf } from '../schema/schema';
import { isJs } from '../yaml/dialect';
import { TRIAL_PLUGIN } from './adapters/packages';
import { learnImports, type Imported } from './learn-imports';
import { mergeObservations } from './merge-observations';
import type { BootReport, TrialPlugin } from './messages';
import { readLayout, type InstalledLayout } from './read-layout';
import { runIntrospection, type ProbeOptions } from './supervisor';

export interface IntrospectionOptions extends ProbeOptions {
  /** The plugins of the nearest snapshot. They supply what a schema dump does not show. */
  readonly expected?: Catalog['plugins'];
  /** Also find the values that plugins reject. A snapshot of the same release has those already. */
  readonly isThorough?: boolean;
}

/** `timedOut`: DSH did not boot in time, so the result should not be cached. */
type Result = Introspection & { readonly timedOut?: boolean };

/** Introspects one of the profile's own packages. It is imported, never mounted. */
export async function introspectPackage(
  files: Files,
  installation: Installation,
  extra: Package,
  options: ProbeOptions,
): Promise<Result> {
  return createResult(await learnImports(files, { installation, packages: [extra], extra }, options));
}

/** Reads the manifests of an installation, imports its modules, and mounts its plugins and presets in a scratch home. */
export async function introspectInstallation(
  files: Files,
  installation: Installation,
  options: IntrospectionOptions,
): Promise<Result> {
  const installed = readLayout(files, installation);
  const { layout, packages } = installed;
  const { expected, isThorough = false } = options;
  const imported = await learnImports(files, { installation, packages, known: expected }, options);
  // Node cannot boot the contents of DSH Desktop's archive.
  if (archiveAround(installation.directory)) return { ...createResult(imported), layout };

  const plugins = mapValues(imported.plugins, (plugin, name) => ({
    ...plugin,
    ...describeUsage(name, plugin, installed),
  }));
  const trialPlugins = mapValues(plugins, (plugin, name) => createTrialPlugin(name, plugin, installed));
  const subjects = Object.keys(plugins).filter((name) => {
    const { plane, services } = trialPlugins[name] as TrialPlugin;
    // Outside the built-in presets, a plugin that provides a service may start processes or claim devices.
    return TRIAL_PLUGIN.test(name) && (plane === 'preset' || (services.length === 0 && (!plane || isThorough)));
  });
  const { boot, steps, scratch } = await runIntrospection(
    {
      installation: installation.directory,
      profile: 'web',
      overlays: [],
      plugins: trialPlugins,
      isThorough,
      steps: [...subjects.map((plugin) => ({ plugin })), ...layout.presetIds.map((preset) => ({ preset }))],
    },
    options,
  );
  const [trials, builtIn] = [steps.slice(0, subjects.length), steps.slice(subjects.length)];
  const merged = mergeObservations(plugins, trials, builtIn, (text) => scratch.isMentionedIn(text));
  return { ...createResult({ ...imported, plugins: merged }, boot), layout };
}

function createResult({ plugins, libraries, failures }: Imported, boot?: BootReport): Result {
  const { settings = {}, launcherServices = [], error, isUnsupported, timedOut } = boot ?? {};
  const failed = Object.keys(failures);
  return {
    catalog: { plugins, libraries, failed, settings, launcherServices },
    timedOut,
    notes: [
      ...(error === undefined || isUnsupported ? [] : [error]),
      ...failed.flatMap((name) => (failures[name] ? `${name}: ${failures[name]}` : [])),
    ],
  };
}

/** The rows of the built-in presets that load `name`. The largest preset is the most typical, so its rows come first. */
function listPresetRows(name: string, { presets }: InstalledLayout): Row[] {
  return [...presets.values()]
    .map((rows) => flatten(rows))
    .toSorted((a, b) => b.length - a.length)
    .flatMap((rows) => rows.filter((row) => row.name === name));
}

const listConfigs = (rows: readonly Row[]): Record<string, unknown>[] =>
  rows.map((row) => row.get('config')?.value).filter(isRecord);

/** Where DSH's own files run a plugin, and how they configure it. */
function describeUsage(name: string, plugin: Plugin, installed: InstalledLayout): Pick<Plugin, 'plane' | 'example'> {
  const presetRows = listPresetRows(name, installed);
  if (presetRows.length > 0) return { plane: 'preset', example: listConfigs(presetRows)[0] };
  const hostRows = installed.hostRows.filter((row) => row.name === name);
  const required = Object.entries(listConfigs(hostRows)[0] ?? {}).filter(
    ([key, value]) => own(keysOf(plugin.config), key)?.required && !isJs(value),
  );
  return {
    plane: hostRows.some((row) => row.get('disabled')?.value !== true) ? 'host' : undefined,
    // A declaration's required keys are a whole built-in preset.
    example: required.length > 0 && name !== ROLES.declaration ? Object.fromEntries(required) : undefined,
  };
}

function createTrialPlugin(name: string, plugin: Plugin, installed: InstalledLayout): TrialPlugin {
  const { inject, plane, example } = plugin;
  const configs = listConfigs(listPresetRows(name, installed));
  return {
    config: plugin.config ?? refined(name, plugin).config,
    inject,
    plane,
    example,
    services: servicesOf(plugin),
    builtInConfigs: configs.filter(
      (config, index) => configs.findIndex((other) => isDeepStrictEqual(config, other)) === index,
    ),
  };
}
