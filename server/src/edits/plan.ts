import { SourceFile } from '../yaml/source-file';

/** Text that we parsed or wrote, or the bytes of a file that is only copied or deleted. */
export type Content = SourceFile | Uint8Array;

/** Stands for a link or a credentials file, which the writer moves or takes away without reading it. */
export const UNREAD: Uint8Array = Buffer.from('(not read)\n');

export interface Move {
  readonly from: string;
  readonly to: string;
}

export interface FileChange {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: Content;
  /** Absent for a deleted file. */
  readonly after?: Content;
  /** For a new file. An existing one keeps its own. */
  readonly mode?: number;
}

/** When a running DSH notices a change. */
export type Effect = 'at-once' | 'next-session' | 'restart';

/** A change to the user's files, complete before anything is written. */
export interface Plan {
  /** In the past tense; it is also what "undo" calls the change. */
  readonly title: string;
  readonly changes: readonly FileChange[];
  /** Folders to remove once their files are gone. */
  readonly emptied: readonly string[];
  /** The files and folders that `changes` move. Their empty folders and what is unread go along. */
  readonly moved: readonly Move[];
}

export function bytesOf(content: Content): Uint8Array {
  return content instanceof SourceFile ? Buffer.from((content.reading.bom ? '\uFEFF' : '') + content.text) : content;
}

export function textOf(content: Content | undefined): string {
  return content instanceof SourceFile ? content.text : Buffer.from(content ?? []).toString();
}
