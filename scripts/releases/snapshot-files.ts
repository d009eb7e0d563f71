import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import compare from 'semver/functions/compare';
import { isRecord } from '../../server/src/base/collections';
import type { Snapshot } from '../../server/src/release/snapshot';
import { parseVersion } from '../../server/src/release/versions';
import { ROOT } from '../tools/cache';

export const SNAPSHOT_DIRECTORY = join(ROOT, 'data/releases');
/** Keys whose values are written on one line, so that a diff shows one line for each plugin or row. */
const ONE_LINE_ITEMS = new Set(['plugins', 'settings', 'insert', 'profiles']);

export function readSnapshots(): Map<string, Snapshot> {
  const versions = readdirSync(SNAPSHOT_DIRECTORY).flatMap((name) => parseVersion(name.replace(/\.json$/, '')) ?? []);
  return new Map(
    versions
      .toSorted(compare)
      .map((version) => [version, JSON.parse(readFileSync(join(SNAPSHOT_DIRECTORY, `${version}.json`), 'utf8'))]),
  );
}

export function writeData(name: string, value: unknown): void {
  writeFileSync(join(SNAPSHOT_DIRECTORY, `${name}.json`), `${formatJson(JSON.parse(JSON.stringify(value)))}\n`);
}

function formatJson(value: unknown, key = ''): string {
  const stringifyItem = (item: unknown, itemKey?: string): string =>
    ONE_LINE_ITEMS.has(key) || (Array.isArray(value) && !(isRecord(item) && item.insert))
      ? JSON.stringify(item)
      : formatJson(item, itemKey);
  if (Array.isArray(value))
    return value.length > 0 ? `[\n${value.map((item) => stringifyItem(item)).join(',\n')}\n]` : '[]';
  if (!isRecord(value) || Object.keys(value).length === 0) return JSON.stringify(value);
  return `{\n${Object.entries(value)
    .map(([name, item]) => `${JSON.stringify(name)}:${stringifyItem(item, name)}`)
    .join(',\n')}\n}`;
}
