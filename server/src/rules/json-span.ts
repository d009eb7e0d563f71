import type { Span } from '../yaml/nodes';
import type { SourceFile } from '../yaml/source-file';

/** The first JSON string `value` in `file` after the key `parentKey`, or else the first line. */
export function findJsonString(file: SourceFile, value: string, parentKey: string): Span {
  const literal = JSON.stringify(value);
  const start = file.text.indexOf(literal, file.text.indexOf(JSON.stringify(parentKey)));
  return start < 0 ? file.firstLine : file.span(start, start + literal.length);
}
