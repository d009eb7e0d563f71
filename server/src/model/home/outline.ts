import { derived } from '../../base/memo';
import { SourceFile } from '../../yaml/source-file';

/** Rows or entries from a snapshot as a file. It has no path, so nothing can open or edit it. */
export const getOutlineFile = derived((items: readonly unknown[]) => new SourceFile('', JSON.stringify(items)));
