import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { isWithin, upwardFrom } from '../base/paths';
import { Refusal } from '../base/refusal';
import type { DirectoryEntry, FileKind, Files } from '../model/files';
import { SourceFile } from '../yaml/source-file';
import { bytesOf, UNREAD, type Content, type FileChange } from './plan';

function sizeOf({ before, after }: Partial<FileChange> = {}): number {
  const lengths = [before, after].map((content) => (content instanceof SourceFile ? content.text : content)?.length);
  return (lengths[0] ?? 0) + (lengths[1] ?? 0);
}

/** The disk as it would read after some changes. */
export class DraftedFiles implements Files {
  protected readonly drafted = new Map<string, FileChange>();
  /** Folders that go, unless a file is put in them again. */
  protected readonly emptied: string[] = [];
  /** For each folder, the names in it that lead to a drafted file. */
  private readonly touched = new Map<string, Set<string>>();
  private size = 0;

  constructor(private readonly base: Files) {}

  read(path: string): SourceFile | undefined {
    const change = this.drafted.get(path);
    if (!change) return this.base.read(path);
    return change.after instanceof Uint8Array ? SourceFile.decode(path, change.after) : change.after;
  }

  list(directory: string): readonly DirectoryEntry[] {
    const stored = this.base.list(directory);
    const touched = this.listTouched(directory);
    if (!touched && this.emptied.length === 0) return stored;
    const links = new Set(stored.filter(({ isLink }) => isLink).map(({ name }) => name));
    const kinds = new Map<string, FileKind | undefined>(stored.map(({ name, kind }) => [name, kind]));
    for (const [name, kind] of kinds) {
      if (kind === 'directory' && this.isEmptied(join(directory, name))) kinds.delete(name);
    }
    for (const name of touched ?? []) kinds.set(name, this.kind(join(directory, name)));
    return [...kinds]
      .flatMap(([name, kind]) => (kind ? [{ name, kind, isLink: links.has(name) }] : []))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  }

  kind(path: string): FileKind | undefined {
    const change = this.drafted.get(path);
    if (change) return change.after && 'file';
    for (const name of this.listTouched(path) ?? []) if (this.kind(join(path, name))) return 'directory';
    return this.isEmptied(path) ? undefined : this.base.kind(path);
  }

  realPath(path: string): string {
    return this.base.kind(path) ? this.base.realPath(path) : path;
  }

  bytes(path: string): { data: Uint8Array; mode: number } {
    const { after, before, mode = 0o644 } = this.drafted.get(path) ?? {};
    if (!after) return this.base.bytes(path);
    return { data: bytesOf(after), mode: before && this.base.kind(path) ? this.base.bytes(path).mode : mode };
  }

  /** A view that does not follow later changes. */
  protected snapshot(): Files {
    const copy = new DraftedFiles(this.base);
    for (const change of this.drafted.values()) copy.record(change);
    copy.emptied.push(...this.emptied);
    return copy;
  }

  /** Without `after`, the file is deleted. */
  protected put(path: string, after: Content | undefined, mode?: number): void {
    const unread = [...upwardFrom(path)].find((above) => this.drafted.get(above)?.before === UNREAD);
    if (unread) throw new Refusal(t('{0} is a link or holds credentials. Remove it first.', unread));
    const earlier = this.drafted.get(path);
    if (earlier) return this.record({ ...earlier, after, mode: mode ?? earlier.mode });
    const before =
      after instanceof SourceFile ? this.base.read(path) : this.base.kind(path) && this.base.bytes(path).data;
    this.record({ path, before, after, mode });
  }

  protected removeUnread(path: string): void {
    this.record({ path, before: UNREAD });
  }

  private record(change: FileChange): void {
    this.size += sizeOf(change) - sizeOf(this.drafted.get(change.path));
    if (this.size > LIMITS.archiveBytes)
      throw new Refusal(
        t('This change involves more than {0} MiB, which is too much to undo.', LIMITS.archiveBytes / 2 ** 20),
      );
    this.drafted.set(change.path, change);
    for (const path of upwardFrom(change.path)) {
      const folder = dirname(path);
      if (folder !== path)
        this.touched.set(folder, (this.touched.get(folder) ?? new Set<string>()).add(basename(path)));
    }
  }

  /** A directory that comes from a URL has a trailing separator, which the keys of `touched` lack. */
  private listTouched(directory: string): ReadonlySet<string> | undefined {
    return this.touched.get(/[\\/]$/.test(directory) ? resolve(directory) : directory);
  }

  private isEmptied(path: string): boolean {
    return this.emptied.some((folder) => isWithin(folder, path));
  }
}
