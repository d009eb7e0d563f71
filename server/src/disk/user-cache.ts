import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';

const CHECKSUM_DIGITS = 8;

/** Bytes that can be made again, in the user's cache folder. An entry that is damaged, or cannot be kept, is just absent. */
export class UserCache {
  private readonly directory: string;

  constructor(
    name: string,
    private readonly mostEntries: number,
  ) {
    this.directory = join(envPaths('dsh-preset-ide', { suffix: '' }).cache, name);
  }

  read(key: string): Buffer | undefined {
    try {
      const entry = readFileSync(this.pathOf(key));
      const data = entry.subarray(0, -Buffer.byteLength(key) - CHECKSUM_DIGITS);
      return sealOf(key, data).equals(entry.subarray(data.length)) ? data : undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether there is an entry, sound or not. */
  has(key: string): boolean {
    return existsSync(this.pathOf(key));
  }

  write(key: string, data: Buffer): void {
    try {
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
      const temporary = join(this.directory, `${process.pid}.tmp`);
      writeFileSync(temporary, Buffer.concat([data, sealOf(key, data)]));
      renameSync(temporary, this.pathOf(key));
      const entries = readdirSync(this.directory).map((name) => join(this.directory, name));
      const newestFirst = entries.toSorted((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
      for (const old of newestFirst.slice(this.mostEntries)) rmSync(old, { force: true });
    } catch {
      // A read-only or full disk costs only time.
    }
  }

  private pathOf(key: string): string {
    return join(this.directory, crc32(key).toString(16));
  }
}

/** Ends an entry. It holds the key, since two keys can share a file name. */
const sealOf = (key: string, data: Buffer): Buffer =>
  Buffer.from(`${key}${crc32(data).toString(16).padStart(CHECKSUM_DIGITS, '0')}`);
