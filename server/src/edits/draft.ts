import { basename, dirname, join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { isWithin } from '../base/paths';
import { Refusal } from '../base/refusal';
import { holdsCredentials, walkFiles } from '../model/file-walk';
import type { DirectoryEntry } from '../model/files';
import { Home } from '../model/home/home';
import { isCredentialsFile } from '../model/secrets';
import { YamlEditor } from '../yaml/editor';
import { pathOf, type Node, type Path, type Span } from '../yaml/nodes';
import type { Verbatim } from '../yaml/render';
import { SourceFile } from '../yaml/source-file';
import { DraftedFiles } from './drafted-files';
import { bytesOf, UNREAD, type FileChange, type Move, type Plan } from './plan';
import { checkDecoded } from './writable';

/** A place in a file that stays valid while the file is edited, as long as no list before it changes length. */
export interface Address {
  readonly file: string;
  readonly path: Path;
}

export const at = (node: Node, ...steps: Path): Address => ({
  file: node.file.path,
  path: [...pathOf(node), ...steps],
});
export const inFile = (file: string, ...path: Path): Address => ({ file, path });
export const inside = ({ file, path }: Address, ...steps: Path): Address => ({ file, path: [...path, ...steps] });

type Entry = DirectoryEntry & { readonly path: string };

/** Changes that are being gathered for a plan. It also reads as the disk would once they are made. */
export class Draft extends DraftedFiles {
  private readonly moved: Move[] = [];

  constructor(private readonly before: Home) {
    super(before.files);
  }

  plan(title: string): Plan {
    return { title, changes: this.changes, emptied: this.emptied, moved: this.moved };
  }

  get changes(): FileChange[] {
    const isSame = ({ before, after }: FileChange): boolean =>
      before && after ? Buffer.compare(bytesOf(before), bytesOf(after)) === 0 : before === after;
    return [...this.drafted.values()].filter((change) => !isSame(change));
  }

  /** The home as it would be now. It does not follow later changes to the draft. */
  get home(): Home {
    return this.homeAt(this.before.setup.release.version);
  }

  homeAt(version: string): Home {
    return new Home({ ...this.before.setup.at(version), files: this.snapshot() });
  }

  /** Takes over the writes of a draft that was begun on this one's `home`. */
  adopt({ changes }: Draft): void {
    for (const { path, after, mode } of changes) this.put(path, after, mode);
  }

  /** Edits a YAML file, or a Markdown file's front matter, creating the file if need be. */
  edit(path: string, change: (editor: YamlEditor) => void): void {
    if (!path) throw new Refusal(t('This belongs to DSH itself, which is not installed.'));
    const file = this.read(path) ?? new SourceFile(path, '');
    checkDecoded(file);
    const editor = new YamlEditor(file);
    change(editor);
    if (editor.file !== file) this.put(path, editor.file);
  }

  set({ file, path }: Address, value: unknown, after?: readonly string[]): void {
    this.edit(file, (editor) => editor.set(path, value, after));
  }

  insert({ file, path }: Address, items: readonly unknown[] | Verbatim, index?: number): void {
    this.edit(file, (editor) => editor.insert(path, items, index));
  }

  remove({ file, path }: Address): void {
    this.edit(file, (editor) => editor.remove(path));
  }

  renameKey({ file, path }: Address, name: string): void {
    this.edit(file, (editor) => editor.renameKey(path, name));
  }

  /** Replaces text. Offsets are only good until the file's first edit, or for edits made back to front. */
  replace({ file, start, end }: Span, text: string): void {
    this.edit(file.path, (editor) => editor.splice({ start, end, text }));
  }

  /** Makes a new file. It never overwrites one. */
  create(path: string, content: string | Uint8Array, mode?: number): void {
    if (this.kind(path)) throw new Refusal(t('{0} already exists.', path));
    this.put(path, typeof content === 'string' ? new SourceFile(path, content) : content, mode);
  }

  /**
   * Copies a file, or a folder with all that it holds. Links are followed, as DSH's own copy does. Returns the files
   * that were left out because they hold credentials.
   */
  copy(from: string, to: string): string[] {
    const leftOut: string[] = [];
    for (const path of this.filesAt(from)) {
      if (holdsCredentials(this, path)) {
        leftOut.push(path);
        continue;
      }
      const { data, mode } = this.bytes(path);
      // A copy of a read-only original is the user's to edit.
      this.create(join(to, relative(from, path)), data, mode | 0o200);
    }
    return leftOut;
  }

  /** Deletes a file, or a folder with all that it holds. Of a link, only the link goes. */
  delete(target: string): void {
    const entries = this.entriesAt(target);
    for (const entry of entries) {
      if (isUnread(entry)) this.removeUnread(entry.path);
      else if (entry.kind === 'file') this.put(entry.path, undefined);
      else if (entry.kind === 'other') throw notRegular(entry.path);
    }
    if (entries[0]?.kind === 'directory') this.emptied.push(target);
  }

  /** Moves a file or a folder. A link stays a link, and leads where it led. */
  move(from: string, to: string): void {
    const entries = this.entriesAt(from);
    for (const { path, isLink } of entries) if (isLink) this.keepEditBehind(path, from);
    for (const entry of entries) {
      const moved = join(to, relative(from, entry.path));
      if (isUnread(entry)) this.create(moved, UNREAD);
      else if (entry.kind === 'file') {
        const { data, mode } = this.bytes(entry.path);
        this.create(moved, data, mode);
      }
    }
    this.delete(from);
    this.moved.push({ from, to });
  }

  /** An edit made through a link belongs to the file behind it, which may lie in `folder` too. */
  private keepEditBehind(link: string, folder: string): void {
    const edited = this.drafted.get(link)?.after;
    if (!edited) return;
    const [real, realFolder] = [this.realPath(link), this.realPath(folder)];
    this.put(link !== folder && isWithin(realFolder, real) ? join(folder, relative(realFolder, real)) : real, edited);
  }

  private filesAt(target: string): string[] {
    if (this.kind(target) === 'file') return [target];
    return [...walkFiles(this, target)].map(({ path, kind }) => {
      if (kind !== 'file') throw notRegular(path);
      return path;
    });
  }

  /** The entry at a path, then all that is under it. No link is followed. */
  private entriesAt(target: string): Entry[] {
    const entriesIn = (folder: string): Entry[] =>
      this.list(folder).map((entry) => ({ ...entry, path: join(folder, entry.name) }));
    const found = entriesIn(dirname(target)).filter(({ name }) => name === basename(target));
    for (const { path, kind, isLink } of found) {
      if (found.length > LIMITS.changedFiles)
        throw new Refusal(t('{0} holds more than {1} files, which is too many to undo.', target, LIMITS.changedFiles));
      if (kind === 'directory' && !isLink) for (const entry of entriesIn(path)) found.push(entry);
    }
    return found;
  }
}

const isUnread = ({ name, kind, isLink }: Entry): boolean => isLink || (kind === 'file' && isCredentialsFile(name));

const notRegular = (path: string): Refusal => new Refusal(t('{0} is not a regular file. Move it away first.', path));
