import { CATALOG_FORMAT } from '../release/catalog';
import type { Introspection } from '../release/snapshot';
import { UserCache } from './user-cache';

const KEPT = 200;
/** What went wrong may have been passing: an installation that was half done, or a busy machine. */
const RETRY_AFTER_MS = 60 * 60 * 1000;

/** What has been learned of installations and their profiles' packages. */
export class CatalogCache {
  private readonly entries = new UserCache(`catalogs-${CATALOG_FORMAT}`, KEPT);

  read(key: string): Introspection | undefined {
    const data = this.entries.read(key);
    if (!data) return undefined;
    const { time, ...learned } = JSON.parse(data.toString()) as Introspection & { time: number };
    return learned.notes.length > 0 && Date.now() - time > RETRY_AFTER_MS ? undefined : learned;
  }

  isDamaged(key: string): boolean {
    return this.entries.has(key) && !this.entries.read(key);
  }

  write(key: string, learned: Introspection): void {
    this.entries.write(key, Buffer.from(JSON.stringify({ ...learned, time: Date.now() })));
  }
}
