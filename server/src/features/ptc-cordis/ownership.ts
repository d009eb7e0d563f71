import { join } from 'node:path';
import { isRecord } from '../../base/collections';
import type { Draft } from '../../edits/draft';
import {
  hashesIn,
  MARKER_FILE,
  MARKER_FORMAT,
  matchesMarker,
  OUR_NAME,
  PLUGIN_NAME,
  readMarker,
  sha256,
  type Marker,
} from '../../edits/marker';
import { whereaboutsOf } from '../../edits/store-preset';
import type { Home } from '../../model/home/home';
import { DirectoryPreset, type DeclaredPreset, type Preset } from '../../model/home/preset';
import { PTC_CORDIS } from './derive';

// Whether a home's ptc-cordis is ours to refresh, as its marker tells.

export const folderIn = (home: Home): string => whereaboutsOf(home, PTC_CORDIS).directory;
export const declarationIn = (home: Home): DeclaredPreset | undefined =>
  home.setup.release.declaresPresets ? home.declaredIn(home.host).find(({ id }) => id === PTC_CORDIS) : undefined;

const sorted = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;

function declarationHash(home: Home): string | undefined {
  const config = declarationIn(home)?.metadata?.value;
  return config ? sha256(JSON.stringify(config, sorted)) : undefined;
}

function ourMarker({ files }: Home, folder: string): Marker | undefined {
  const marker = readMarker(files, folder);
  return marker?.managedBy === OUR_NAME && (marker.format ?? MARKER_FORMAT) <= MARKER_FORMAT ? marker : undefined;
}

/** What we made before DSH stopped reading folders, if it is still as we left it. */
export function strandedFolder(home: Home): string | undefined {
  const folder = join(home.userRoot, PTC_CORDIS);
  const marker = folder === folderIn(home) ? undefined : ourMarker(home, folder);
  return marker && matchesMarker(home.files, folder, marker) ? folder : undefined;
}

export function ownership(home: Home): 'absent' | 'foreign' | 'modified' | 'untouched' {
  const { declaresPresets } = home.setup.release;
  const folder = folderIn(home);
  const isListed = declaresPresets ? !!declarationIn(home) : !!home.preset(PTC_CORDIS);
  const marker = ourMarker(home, folder);
  if (!marker && (isListed || home.files.kind(folder))) return 'foreign';
  if (marker && !matchesMarker(home.files, folder, marker)) return 'modified';
  if (isListed) return marker?.declaration === declarationHash(home) ? 'untouched' : 'modified';
  // The plugin registers its preset in memory, and a second one of that id is an error.
  if (declaresPresets && home.host.mount.withName(PLUGIN_NAME).length > 0) return 'foreign';
  return strandedFolder(home) ? 'untouched' : 'absent';
}

export const markerIn = (home: Home): Marker | undefined =>
  readMarker(home.files, strandedFolder(home) ?? folderIn(home));

/** Records the preset as it stands in `drafted`, the draft's home at the release that it is written for. */
export function mark(draft: Draft, drafted: Home, about: Omit<Marker, 'files'>): void {
  const folder = folderIn(drafted);
  const marker: Marker = { ...about, declaration: declarationHash(drafted), files: hashesIn(draft, folder) };
  draft.delete(join(folder, MARKER_FILE));
  draft.create(join(folder, MARKER_FILE), `${JSON.stringify(marker, undefined, 2)}\n`);
}

/** A migration is no edit of the user's: a ptc-cordis that could be refreshed before it still can be after it. */
export function keepingOurs<T>(draft: Draft, preset: Preset, version: string, migrate: () => T): T {
  if (preset.id !== PTC_CORDIS) return migrate();
  const before = draft.homeAt(version);
  const isNamesake = preset instanceof DirectoryPreset && preset.directory !== join(before.userRoot, PTC_CORDIS);
  const marker = !isNamesake && ownership(before) === 'untouched' && markerIn(before);
  const result = migrate();
  if (marker && draft.changes.length > 0) mark(draft, draft.homeAt(version), marker);
  return result;
}
