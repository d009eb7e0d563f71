import { isDeepStrictEqual } from 'node:util';
import type { SourceFile } from '../../yaml/source-file';

/** Whether DSH would read `text` exactly as it reads the file. A generic formatter knows another dialect. */
export function keepsMeaning(file: SourceFile, text: string): boolean {
  const [before, after] = [file.yaml, file.withText(text).yaml];
  return (
    before.problems.length === 0 &&
    after.problems.length === 0 &&
    isDeepStrictEqual(before.root?.value, after.root?.value)
  );
}
