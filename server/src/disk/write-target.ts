import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode } from './read-file';

/** Where a write to `path` lands: every link is followed, even to a file or a folder that does not exist yet. */
export function writeTarget(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const entry = entryAt(path);
  const isLink = fs.lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? writeTarget(resolve(dirname(entry), fs.readlinkSync(entry))) : entry;
}

/** The real place of `path` itself: if it is a link, of the link. */
export function entryAt(path: string): string {
  return join(writeTarget(dirname(path)), basename(path));
}
