import type { SourceFile } from '../yaml/source-file';

export type FileKind = 'file' | 'directory' | 'other';

export interface DirectoryEntry {
  readonly name: string;
  /** For a symbolic link, the kind of its target. */
  readonly kind: FileKind;
  readonly isLink: boolean;
}

/** The model's only view of the disk. Unsaved editor text stands in for what is stored. */
export interface Files {
  read(path: string): SourceFile | undefined;
  /** Sorted by name; empty when there is no such folder. */
  list(directory: string): readonly DirectoryEntry[];
  kind(path: string): FileKind | undefined;
  /** The path as given if it leads nowhere: what was there a moment ago may have gone. */
  realPath(path: string): string;
  /** A file that need not be text. */
  bytes(path: string): { data: Uint8Array; mode: number };
}
