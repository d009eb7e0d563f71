import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch } from 'diff';
import { bytesOf, textOf, type Content, type FileChange } from '../edits/plan';
import { maskFile } from '../model/mask-file';
import { SourceFile } from '../yaml/source-file';

/** A change to one file, with secrets masked. A side is absent where the file is. */
export interface FileDiff {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

export function diffOf({ path, before, after }: FileChange): FileDiff {
  const shown = (content: Content | undefined): string | undefined => {
    if (!content) return undefined;
    return isUtf8(bytesOf(content))
      ? maskFile(new SourceFile(path, textOf(content)))
      : `(${bytesOf(content).length} bytes)\n`;
  };
  return { path, before: shown(before), after: shown(after) };
}

export function unifiedDiff({ path, before, after }: FileDiff): string {
  const [from, to] = [before, after].map((side) => (side === undefined ? '/dev/null' : path)) as [string, string];
  // The library would write a name that is not ASCII as octal escapes.
  const hunks = createTwoFilesPatch('a', 'b', before ?? '', after ?? '').replace(/^[^]*?\+\+\+ b.*\n/, '');
  return `--- ${from}\n+++ ${to}\n${hunks}`;
}
