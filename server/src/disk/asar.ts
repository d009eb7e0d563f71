import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { statFile } from '@electron/asar';
import { own } from '../base/collections';

/** Something inside an Electron archive, where DSH Desktop keeps its installation. Plain Node cannot see in. */
export type Archived = { readonly realPath: string } & (
  | { readonly kind: 'directory'; readonly entries: readonly { name: string; isLink: boolean }[] }
  | { readonly kind: 'file'; readonly size: number; readonly mode: number; read(): Buffer }
);

type FilesystemEntry = ReturnType<typeof statFile>;

interface Index {
  /** Changes when an update replaces the archive. */
  readonly stamp: string;
  readonly realPath: string;
  readonly root: FilesystemEntry;
  readonly dataOffset: number;
}

/** Four 32-bit sizes come first. The second counts from byte 8 to the files' data, and the fourth is the index's. */
const PREFIX_BYTES = 16;
const MOST_LINKS = 40;
const indexes = new Map<string, Index>();

/** The `.asar` that a path leads into. */
export const archiveAround = (path: string): string | undefined => /^.*?\.asar(?=[\\/].)/.exec(path)?.[0];

/** Nothing for a path that is in no archive, or that a readable archive does not hold. */
export function archivedAt(path: string): Archived | undefined {
  const archive = archiveAround(path);
  if (!archive) return undefined;
  try {
    const index = onRawDisk(() => indexOf(archive));
    const found = lookUp(index.root, stepsOf(path.slice(archive.length)), MOST_LINKS);
    return found && describe(index, found.entry, found.steps);
  } catch {
    return undefined;
  }
}

const stepsOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);

/** Follows links, which name their targets from the archive's root. */
function lookUp(
  root: FilesystemEntry,
  steps: readonly string[],
  linksLeft: number,
): { entry: FilesystemEntry; steps: readonly string[] } | undefined {
  let entry: FilesystemEntry | undefined = root;
  for (const [depth, step] of steps.entries()) {
    entry = 'files' in entry ? own<FilesystemEntry>(entry.files, step) : undefined;
    if (!entry || step === '..') return undefined;
    if ('link' in entry)
      return linksLeft > 0
        ? lookUp(root, [...stepsOf(entry.link), ...steps.slice(depth + 1)], linksLeft - 1)
        : undefined;
  }
  return { entry, steps };
}

function describe(index: Index, entry: FilesystemEntry, steps: readonly string[]): Archived | undefined {
  const realPath = join(index.realPath, ...steps);
  if ('link' in entry) return undefined;
  if ('files' in entry) {
    const entries = Object.entries(entry.files).map(([name, child]) => ({ name, isLink: 'link' in child }));
    return { kind: 'directory', realPath, entries };
  }
  const read = (): Buffer =>
    entry.unpacked
      ? readFileSync(join(`${index.realPath}.unpacked`, ...steps))
      : onRawDisk(() => readPart(index.realPath, index.dataOffset + Number(entry.offset), entry.size));
  return { kind: 'file', realPath, size: entry.size, mode: entry.executable ? 0o755 : 0o644, read };
}

/** The library's readers never notice that an archive was replaced, and would load its packer at every start. */
function indexOf(archive: string): Index {
  const stats = statSync(archive);
  const stamp = [stats.ino, stats.size, stats.mtimeMs].join();
  const known = indexes.get(archive);
  if (known?.stamp === stamp) return known;
  if (!stats.isFile()) throw new Error('not an archive');
  const sizes = readPart(archive, 0, PREFIX_BYTES);
  const json = readPart(archive, PREFIX_BYTES, Math.min(sizes.readUInt32LE(12), stats.size));
  const root = JSON.parse(json.toString()) as FilesystemEntry;
  const index = { stamp, root, realPath: realpathSync.native(archive), dataOffset: 8 + sizes.readUInt32LE(4) };
  indexes.set(archive, index);
  return index;
}

function readPart(file: string, offset: number, length: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** In an editor built on Electron, `fs` shows an archive as a folder, and then keeps it open against updates. */
function onRawDisk<T>(read: () => T): T {
  const { noAsar } = process as { noAsar?: boolean };
  Object.assign(process, { noAsar: true });
  try {
    return read();
  } finally {
    Object.assign(process, { noAsar });
  }
}
