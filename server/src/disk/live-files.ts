import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { batch } from '@preact/signals-core';
import { addTo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { upwardFrom } from '../base/paths';
import type { DirectoryEntry, FileKind, Files } from '../model/files';
import { SourceFile } from '../yaml/source-file';
import { Answers } from './answers';
import { archiveAround } from './asar';
import { BehindBom } from './behind-bom';
import { FolderWatcher } from './folder-watcher';
import { readBytes, readDirectory, readKind, readRealPath, readSource, tooLarge } from './read-file';
import { asStored, folded } from './spelling';

/** How long to let a burst of file events settle. */
const SETTLE_MS = 15;
/** How many answers may pile up, besides as many again as the home needs, before all are forgotten. */
export const SPARE_ANSWERS = 10_000;
/** Once parsed, this much text takes about the memory of one answer. */
const CHARACTERS_AN_ANSWER = 100;

const isSameSource = (a: SourceFile | undefined, b: SourceFile | undefined): boolean =>
  a?.text === b?.text && a?.constructor === b?.constructor && isDeepStrictEqual(a?.reading, b?.reading);

/** An editor gives a file with mixed line ends one kind of them. */
const hasSameLines = (a: string, b: string): boolean =>
  a === b || (b.includes('\r') && a.replaceAll(/\r\n?/g, '\n') === b.replaceAll(/\r\n?/g, '\n'));

/** The disk with the editor's open documents laid over it. */
export class LiveFiles implements Files {
  /** Only text that differed from the disk's when it was set. Any other open file follows the disk. */
  private readonly unsaved = new Map<string, string>();
  /** Open files whose editor's text begins with a byte order mark. */
  private readonly behindBom = new Set<string>();
  /** The paths that have been read, by their folded form. */
  private readonly spellings = new Map<string, string[]>();
  private charactersRead = 0;
  /** The weight at the first `trim` since all was forgotten. */
  private needed: number | undefined;
  private readonly pending = new Set<string>();
  private written: readonly SourceFile[] = [];
  private watcher: FolderWatcher | undefined;

  private readonly stored = new Answers<SourceFile | undefined>((path, previous) => {
    this.watcher?.watchFile(archiveAround(path) ?? path);
    const read = readSource(path);
    this.charactersRead += (read?.text.length ?? 0) - (previous?.text.length ?? 0);
    return this.written.find((file) => file.path === path && isSameSource(file, read)) ?? read;
  }, isSameSource);

  private readonly sources = new Answers<SourceFile | undefined>((path, previous) => {
    if (!previous && !this.spellings.get(folded(path))?.includes(path)) addTo(this.spellings, folded(path), path);
    const file = this.current(path, previous);
    return file && this.behindBom.has(path) ? new BehindBom(path, file.text, file.reading).following(previous) : file;
  }, isSameSource);

  private current(path: string, previous: SourceFile | undefined): SourceFile | undefined {
    const [stored, text] = [this.stored.get(path), this.unsaved.get(this.openAs(path))];
    if (text === undefined || (stored && hasSameLines(text, stored.text))) {
      this.unsaved.delete(path);
      return stored;
    }
    // The editor may have decoded what we could not, but DSH reads the same bytes as we do.
    return text.length > LIMITS.fileBytes
      ? tooLarge(path)
      : new SourceFile(path, text, { bom: stored?.reading.bom, lossy: stored?.reading.lossy }).following(previous);
  }

  /** Rows and manifests may spell an open file in another case, and still find it. */
  private openAs(path: string): string {
    if (this.unsaved.size === 0 || this.unsaved.has(path)) return path;
    return this.unsavedPaths.find((open) => folded(open) === folded(path) && asStored(path) === open) ?? path;
  }

  private readonly listings = new Answers((path) => {
    const archive = archiveAround(path);
    this.watcher?.watchFolder(archive ? dirname(archive) : path);
    return readDirectory(path);
  });

  private readonly kinds = new Answers((path) => {
    this.watcher?.watchFolder(dirname(archiveAround(path) ?? path));
    return this.unsaved.has(path) ? 'file' : readKind(path);
  });

  read(path: string): SourceFile | undefined {
    return this.sources.get(path);
  }

  list(directory: string): readonly DirectoryEntry[] {
    return this.listings.get(directory);
  }

  kind(path: string): FileKind | undefined {
    return this.kinds.get(path);
  }

  realPath(path: string): string {
    return readRealPath(path);
  }

  bytes(path: string): { data: Uint8Array; mode: number } {
    return readBytes(path);
  }

  /** Sets the editor's text for a file, or with none goes back to the disk's. Says whether anything that we had seen changed. */
  setOpenText(path: string, text: string | undefined): boolean {
    if (text?.startsWith('\uFEFF')) this.behindBom.add(path);
    else this.behindBom.delete(path);
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, text.replace(/^\uFEFF/, ''));
    return batch(() =>
      [
        ...(this.spellings.get(folded(path)) ?? []).map((spelling) => this.sources.refresh(spelling)),
        !this.stored.get(path) && this.kinds.refresh(path),
      ].includes(true),
    );
  }

  get unsavedPaths(): string[] {
    return [...this.unsaved.keys()];
  }

  hasUnsavedText(path: string): boolean {
    const open = this.openAs(path);
    return !!this.read(open) && this.unsaved.has(open);
  }

  /** Looks again at paths and everything under them, and says whether anything that we had seen changed. */
  refresh(paths: readonly string[]): boolean {
    for (const path of paths) this.watcher?.forget(path);
    const above = [...new Set(paths.flatMap((path) => [...upwardFrom(dirname(path))]))];
    return batch(() =>
      [
        this.stored.refreshAll(paths),
        this.sources.refreshAll(paths),
        this.listings.refreshAll(paths, above),
        this.kinds.refreshAll(paths, above),
      ].includes(true),
    );
  }

  /** As `refresh`. A file that is on disk as we wrote it is not parsed a second time. */
  refreshAfter(written: readonly SourceFile[], paths: readonly string[]): void {
    this.written = written;
    this.refresh(paths);
    this.written = [];
  }

  /**
   * Each name that is typed and each file that is opened leaves answers behind. Past a bound, this forgets them all and
   * says so; what is still needed must then be looked at again to be watched. Call it when the home has been read.
   */
  trim(): boolean {
    const all = [this.stored, this.sources, this.listings, this.kinds];
    const weight = all.reduce((sum, { size }) => sum + size, this.charactersRead / CHARACTERS_AN_ANSWER);
    this.needed ??= weight;
    if (weight <= 2 * this.needed + SPARE_ANSWERS) return false;
    batch(() => all.forEach((answers) => answers.forget()));
    this.spellings.clear();
    this.watcher?.close();
    [this.charactersRead, this.needed] = [0, undefined];
    return true;
  }

  /** From now on, follows changes on disk to whatever is looked at. */
  watch(onChange: () => void, onExhausted: (folder: string) => void): void {
    const settle = (): void => {
      const paths = [...this.pending];
      this.pending.clear();
      if (this.refresh(paths)) onChange();
    };
    this.watcher = new FolderWatcher((path) => {
      if (this.pending.size === 0) setTimeout(settle, SETTLE_MS).unref();
      this.pending.add(path);
    }, onExhausted);
  }

  close(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }
}
