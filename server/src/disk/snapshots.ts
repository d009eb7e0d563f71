import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoBy } from '../base/memo';
import { toApproximate } from '../release/merge-catalogs';
import { mergeWithBase, type Snapshot } from '../release/snapshot';
import { isOlder, KNOWN_RELEASES, OLDEST_RELEASE } from '../release/versions';
import { getArchivePath, readSnapshotArchive } from './snapshot-archive';

/** A reader of the snapshots in `directory` or, if that does not exist, in its archive. It parses each on first use. */
const getSnapshotReader = memoBy((directory: string) => {
  const archive = existsSync(directory) ? undefined : readSnapshotArchive(readFileSync(getArchivePath(directory)));
  const getPath = (version: string): string => join(directory, `${version}.json`);
  return {
    has: (version: string): boolean => archive?.has(version) ?? existsSync(getPath(version)),
    read: memoBy(
      (version: string) => JSON.parse((archive?.get(version) ?? readFileSync(getPath(version))).toString()) as Snapshot,
    ),
  };
});

/** The snapshot of `version` from `directory` with its whole catalog, or else the nearest older one as an approximation. */
export function loadSnapshot(directory: string, version: string): Snapshot & { readonly version: string } {
  const reader = getSnapshotReader(directory);
  const nearest = KNOWN_RELEASES.findLast((known) => !isOlder(version, known) && reader.has(known)) ?? OLDEST_RELEASE;
  const snapshot = reader.read(nearest);
  const catalog = snapshot.base
    ? mergeWithBase(snapshot, loadSnapshot(directory, snapshot.base).catalog)
    : snapshot.catalog;
  return { ...snapshot, version: nearest, catalog: nearest === version ? catalog : toApproximate(catalog) };
}
