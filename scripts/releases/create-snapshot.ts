import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { installationAt } from '../../server/src/disk/find-installation';
import { LiveFiles } from '../../server/src/disk/live-files';
import { findNode } from '../../server/src/probe/find-node';
import { introspectInstallation } from '../../server/src/probe/introspect';
import { readLayout } from '../../server/src/probe/read-layout';
import type { Snapshot } from '../../server/src/release/snapshot';
import { isOlder } from '../../server/src/release/versions';
import { ROOT } from '../tools/cache';
import { interpolatePlugins, type Neighbour } from './interpolate';
import { createOutlines, outlineCatalog } from './outline';

const STEP_TIMEOUT_MS = 120_000;

type StaticFacts = Pick<Snapshot, 'layout' | 'outlines'>;

function openInstallation(location: string): [LiveFiles, NonNullable<ReturnType<typeof installationAt>>] {
  const files = new LiveFiles();
  const installation = installationAt(files, location);
  if (!installation) throw new Error(`There is no DSH installation in ${location}.`);
  return [files, installation];
}

/** The facts of the DSH in `location` that need no build. */
export function readStaticFacts(location: string): StaticFacts & { version: string } {
  const [files, installation] = openInstallation(location);
  const installed = readLayout(files, installation);
  const { version } = installation;
  return { version, layout: installed.layout, outlines: createOutlines(files, installed, version) };
}

/** Runs the DSH in `location`. Throws if any part of it cannot be introspected. */
export async function createFullSnapshot(location: string): Promise<[version: string, Snapshot]> {
  const [files, installation] = openInstallation(location);
  const { catalog, notes } = await introspectInstallation(files, installation, {
    node: await findNode(files, installation),
    worker: join(ROOT, 'dist/probe.js'),
    timeoutMs: STEP_TIMEOUT_MS,
    isThorough: true,
  });
  if (notes.length > 0) throw new Error(notes.join('\n'));
  if (catalog.launcherServices.length === 0) throw new Error(`No adapter can boot DSH ${installation.version}.`);
  const { version, ...facts } = readStaticFacts(location);
  return [version, JSON.parse(JSON.stringify({ ...facts, catalog: outlineCatalog(catalog) }))];
}

/** The snapshot of a release that was not run. `fullReleases` are those that were, oldest first. */
export function createPartialSnapshot(
  version: string,
  { layout, outlines }: StaticFacts,
  fullReleases: readonly Neighbour[],
): Snapshot {
  const older = fullReleases.findLast((other) => isOlder(other.version, version));
  const base = (fullReleases.find((other) => isOlder(version, other.version)) ?? older) as Neighbour;
  const plugins = JSON.parse(JSON.stringify(interpolatePlugins(version, layout.modules, [older ?? base, base])));
  for (const name in plugins) {
    // Nothing bounds what a release after the last full snapshot has changed.
    if (base === older) plugins[name].approximate = true;
    else if (isDeepStrictEqual(plugins[name], base.catalog.plugins[name])) delete plugins[name];
  }
  return { layout, outlines, base: base.version, catalog: { ...base.catalog, plugins, libraries: [] } };
}
