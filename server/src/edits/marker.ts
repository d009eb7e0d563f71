import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../base/collections';
import { relativeUrlPath } from '../base/paths';
import { jsonOf } from '../model/code/packages';
import { holdsCredentials, walkFiles } from '../model/file-walk';
import type { Files } from '../model/files';
import { bytesOf } from './plan';

export const MARKER_FILE = '.plugin-managed.json';
export const OUR_NAME = 'dsh-preset-ide';
export const MARKER_FORMAT = 1;
export const PLUGIN_NAME = 'dsh-ptc-cordis-preset';

/** The shape that dsh-ptc-cordis-preset writes. Under our `managedBy`, that plugin leaves the folder alone. */
export interface Marker {
  readonly managedBy: string;
  readonly format?: number;
  /** The DSH release that it was derived from. */
  readonly version: string;
  readonly presetId: string;
  readonly base: string;
  readonly gitBash: boolean;
  readonly workflow: boolean;
  /** For a declaration: the hash of its config as data, since DSH may lay the text out anew. */
  readonly declaration?: string;
  readonly files: Readonly<Record<string, string>>;
}

export const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

export function readMarker(files: Files, directory: string): Marker | undefined {
  const file = files.read(join(directory, MARKER_FILE));
  const json = file && jsonOf(file);
  return isRecord(json?.files) ? (json as unknown as Marker) : undefined;
}

/** Every file of a folder but its marker. Unsaved text counts as the file's content. */
export function hashesIn(files: Files, directory: string): Record<string, string> {
  const entries = [...walkFiles(files, directory)].map(
    ({ path, kind }) =>
      [
        relativeUrlPath(directory, path),
        sha256(kind === 'file' && !holdsCredentials(files, path) ? contentOf(files, path) : ''),
      ] as const,
  );
  return Object.fromEntries(entries.filter(([name]) => name !== MARKER_FILE).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function contentOf(files: Files, path: string): Uint8Array {
  const source = files.read(path);
  return source && !source.reading.lossy && !source.reading.unreadable ? bytesOf(source) : files.bytes(path).data;
}

/** Whether no file of a folder was added, changed or removed since its marker was written. */
export function matchesMarker(files: Files, directory: string, marker: Marker): boolean {
  return isDeepStrictEqual({ ...marker.files }, hashesIn(files, directory));
}

export function isPluginManaged(files: Files, directory: string): boolean {
  const marker = readMarker(files, directory);
  return marker?.managedBy === PLUGIN_NAME && matchesMarker(files, directory, marker);
}
