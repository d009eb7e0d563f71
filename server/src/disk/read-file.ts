import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { messageOf, Refusal } from '../base/refusal';
import type { DirectoryEntry, FileKind } from '../model/files';
import { SourceFile } from '../yaml/source-file';
import { archivedAt } from './asar';

interface Stored {
  readonly kind: FileKind;
  readonly size: number;
  readonly mode: number;
  read(): Buffer;
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function kindOf(stats: Pick<Stats, 'isFile' | 'isDirectory'>): FileKind {
  if (stats.isFile()) return 'file';
  return stats.isDirectory() ? 'directory' : 'other';
}

/** What is at a path, on the disk or inside an archive. */
function storedAt(path: string): Stored | undefined {
  const archived = archivedAt(path);
  if (archived) return { size: 0, mode: 0o755, read: () => readFileSync(path), ...archived };
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { kind: kindOf(stats), size: stats.size, mode: stats.mode & 0o777, read: () => readFileSync(path) };
}

export function readKind(path: string): FileKind | undefined {
  try {
    return storedAt(path)?.kind;
  } catch {
    return undefined;
  }
}

export function readRealPath(path: string): string {
  try {
    return archivedAt(path)?.realPath ?? realpathSync.native(path);
  } catch {
    return path;
  }
}

export function readDirectory(path: string): DirectoryEntry[] {
  const archived = archivedAt(path);
  const kindAt = (name: string): FileKind => readKind(join(path, name)) ?? 'other';
  try {
    const entries =
      archived?.kind === 'directory'
        ? archived.entries.map((entry) => ({ ...entry, kind: kindAt(entry.name) }))
        : readdirSync(path, { withFileTypes: true }).map((entry) => {
            const isLink = entry.isSymbolicLink();
            // A name that is not UTF-8 is listed garbled, and nothing is found under it.
            const isUnsure = isLink || entry.name.includes('\uFFFD');
            return { name: entry.name, isLink, kind: isUnsure ? kindAt(entry.name) : kindOf(entry) };
          });
    return entries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

export function readBytes(path: string): { data: Uint8Array; mode: number } {
  const stored = storedAt(path);
  if (stored?.kind !== 'file') throw new Refusal(t('There is no file {0}.', path));
  if (stored.size > LIMITS.archiveBytes)
    throw new Refusal(t('{0} is larger than {1} MiB.', path, LIMITS.archiveBytes / 2 ** 20));
  return { data: stored.read(), mode: stored.mode };
}

export function tooLarge(path: string): SourceFile {
  return new SourceFile(path, '', { unreadable: t('it is larger than {0} MiB', LIMITS.fileBytes / 2 ** 20) });
}

/** Never blocks on a pipe or loads a huge file: those come back empty, with the reason. */
export function readSource(path: string): SourceFile | undefined {
  try {
    const stored = storedAt(path);
    if (!stored) return undefined;
    if (stored.kind !== 'file') return new SourceFile(path, '', { unreadable: t('it is not a regular file') });
    return stored.size > LIMITS.fileBytes ? tooLarge(path) : SourceFile.decode(path, stored.read());
  } catch (error) {
    return errorCode(error) === 'ENOTDIR' ? undefined : new SourceFile(path, '', { unreadable: messageOf(error) });
  }
}
