import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from './read-file';

const RENAME_RETRIES = process.platform === 'win32' ? 8 : 0;
/** Most disks allow 255 bytes, and the suffix must fit too. */
const LONGEST_STEM = 200;

/** Named after its file alone, so that the next run can clear it after a crash. Only one writer runs at a time. */
export function temporaryFor(path: string): string {
  const name = basename(path);
  const stem = Buffer.byteLength(name) > LONGEST_STEM ? createHash('sha256').update(name).digest('hex') : name;
  return join(dirname(path), `${stem}.preset-ide.tmp`);
}

/**
 * Leaves `path` wholly old or wholly new, whenever the process or the power stops. `mode` is for a new file: an
 * existing one keeps its mode and its owner. `lastCheck` runs after the slow part, and may throw to call it off.
 */
export function replaceFile(path: string, data: Uint8Array | string, mode: number, lastCheck?: () => void): void {
  const temporary = temporaryFor(path);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(temporary, { force: true });
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    fs.writeFileSync(temporary, data, { flag: 'wx', mode: 0o600, flush: true });
    if (old) keepOwner(temporary, old);
    fs.chmodSync(temporary, old ? old.mode & 0o777 : mode);
    lastCheck?.();
    rename(temporary, path, RENAME_RETRIES);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Renames a file. Between two file systems, the system copies it first. */
export function moveFile(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    rename(from, to, RENAME_RETRIES);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    fs.copyFileSync(from, temporaryFor(to));
    rename(temporaryFor(to), to, RENAME_RETRIES);
    fs.unlinkSync(from);
  }
}

/** Only root may give a file away, but anyone may keep it in a group of theirs. */
function keepOwner(path: string, { uid, gid }: fs.Stats): void {
  if (process.getuid?.() === 0) fs.chownSync(path, uid, gid);
  else if (gid !== fs.statSync(path).gid && process.getgroups?.().includes(gid)) fs.chownSync(path, -1, gid);
}

/** On Windows, a virus scanner or an indexer can hold the file for a moment. */
function rename(from: string, to: string, retries: number): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (retries === 0 || !['EACCES', 'EBUSY', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    rename(from, to, retries - 1);
  }
}
