import { isAbsolute, join } from 'node:path';
import { isRecord, own } from '../../base/collections';
import { ROLES } from '../../release/roles';
import { jsonOf } from '../code/packages';
import type { Host } from './host';

export interface StoredRecord {
  readonly key: string;
  /** Of its domain. */
  readonly version: unknown;
  readonly value: Readonly<Record<string, unknown>>;
  readonly path: string;
}

/**
 * A table of DSH's JSON storage, which keeps a domain in one file or, in later releases, a file for each record.
 * Undefined when neither is there to read. A malformed record is absent, as it is for DSH.
 */
export function storedRecords(host: Host, domain: string, table: string): StoredRecord[] | undefined {
  const { files, directory } = host.setup;
  const { root } = host.mount.withName(ROLES.jsonStorage)[0]?.config ?? {};
  const base = join(typeof root === 'string' && isAbsolute(root) ? root : join(directory, 'storages'), domain);
  const json = (path: string): Record<string, unknown> => {
    const file = files.read(path);
    return (file && jsonOf(file)) ?? {};
  };

  const { unit, tables } = json(`${base}.json`);
  const inOneFile = isRecord(tables) ? (own(tables, table) ?? {}) : undefined;
  const folder = join(base, table);
  if (!isRecord(inOneFile) && files.kind(folder) !== 'directory') return undefined;
  const records = new Map<string, StoredRecord>();
  const add = (key: string, version: unknown, value: unknown, path: string): void => {
    if (isRecord(value)) records.set(key, { key, version, value, path });
  };
  for (const [key, value] of Object.entries(inOneFile ?? {}))
    add(key, isRecord(unit) && unit.version, value, `${base}.json`);
  for (const { name } of files.list(folder)) {
    if (!name.endsWith('.json')) continue;
    const { version, record } = json(join(folder, name));
    add(name.slice(0, -'.json'.length), version, record, join(folder, name));
  }
  return [...records.values()];
}
