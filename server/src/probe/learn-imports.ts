import { own } from '../base/collections';
import { archiveAround } from '../disk/asar';
import type { Package } from '../model/code/packages';
import { scanPlugin } from '../model/code/scan-plugin';
import type { Files } from '../model/files';
import type { Installation } from '../model/home/setup';
import type { Catalog, Plugin } from '../release/catalog';
import { dumpedSchemas } from './learn-dump';
import type { ImportTarget } from './messages';
import { listImportTargets } from './read-layout';
import { importModules, type ProbeOptions } from './supervisor';

export interface Imported {
  readonly plugins: Record<string, Plugin>;
  readonly libraries: string[];
  /** The modules that stay unknown, each with the cause if it was tried. */
  readonly failures: Record<string, string | undefined>;
}

/** DSH's own packages, or one of the profile's. */
export interface ImportsJob {
  readonly installation: Installation;
  readonly packages: readonly Package[];
  /** Set if `packages` is this one package of the profile. */
  readonly extra?: Package;
  /** The plugins of the nearest snapshot, for what a schema dump does not show. */
  readonly known?: Catalog['plugins'];
}

export async function learnImports(files: Files, job: ImportsJob, options: ProbeOptions): Promise<Imported> {
  const { installation, packages, extra } = job;
  const steps = packages
    .flatMap(listImportTargets)
    // A bundle may be nothing but a patch.
    .filter(({ file }) => files.kind(file) === 'file')
    .toSorted((a, b) => a.specifier.localeCompare(b.specifier));
  // Node cannot import from DSH Desktop's archive.
  const isPacked = !extra && !!archiveAround(installation.directory);
  const reports = isPacked ? [] : await importModules({ steps }, options);
  // From 0.1.7, a profile's plugin finds DSH's packages only inside DSH.
  const unresolved = steps.filter((_, index) => isPacked || reports[index]?.error?.startsWith('Cannot find '));
  const dumped = await fromDump(files, job, unresolved, options);

  const imported: Imported = { plugins: {}, libraries: [], failures: {} };
  for (const [index, { specifier, file, packageDirectory }] of steps.entries()) {
    const report = reports[index];
    const plugin = report?.plugin ?? dumped.get(specifier);
    const description = packages.find(({ directory }) => directory === packageDirectory)?.manifest.description;
    if (plugin) imported.plugins[specifier] = { ...plugin, description };
    else if (report && (report.error === undefined || (!extra && !mayExportPlugin(files.read(file)?.text))))
      imported.libraries.push(specifier);
    else imported.failures[specifier] = report?.error;
  }
  return imported;
}

async function fromDump(
  files: Files,
  { installation, extra, known = {} }: ImportsJob,
  targets: readonly ImportTarget[],
  options: ProbeOptions,
): Promise<Map<string, Plugin>> {
  if (!installation.declaresPresets || targets.length === 0) return new Map();
  const schemas = await dumpedSchemas(
    installation,
    targets.map(({ specifier }) => specifier),
    extra,
    options,
  );
  const plugins = new Map<string, Plugin>();
  for (const { specifier, file } of targets.filter((target) => schemas.has(target.specifier))) {
    const config = schemas.get(specifier);
    const source = extra && files.read(file);
    const outline = source ? scanPlugin(source).plugin : own(known, specifier);
    if (config || (outline && !extra))
      plugins.set(specifier, {
        inject: outline?.inject ?? [],
        registers: outline?.registers ?? [],
        config,
        open: true,
      });
  }
  return plugins;
}

/** An entry point of a worker or a command fails when it is imported, and has no export that the loader could use. */
const mayExportPlugin = (code = ''): boolean => /\bexport (default\b|[^;]*\b(apply|default)\b)/.test(code);
