import type { Range } from 'vscode-languageserver-types';
import type { Span } from '../yaml/nodes';
import { rangeOf } from '../yaml/source-file';

export interface FileLocation {
  readonly path: string;
  readonly range: Range;
}

/** Nothing for a span in the outline that stands in for a DSH that is not installed. */
export function locate(span: Span | undefined): FileLocation | undefined {
  return span?.file.path ? { path: span.file.path, range: rangeOf(span) } : undefined;
}
