import { join } from 'node:path';
import { SETTINGS_FILE } from '../model/home/home';
import { PATCH_FILE } from '../model/home/host';
import { acquireLock, clearIfAbandoned } from './lock';
import { errorCode, readDirectory } from './read-file';
import type { Transaction } from './transaction';
import { writeTarget } from './write-target';

/** As long as DSH's own writers wait for each other. */
const PATIENCE_MS = 2000;

/** Runs `work` under the locks that DSH itself takes for the files of a transaction. */
export async function withDshLocks(
  home: string,
  { steps }: Transaction,
  work: () => Promise<void> | void,
): Promise<void> {
  const written = new Set(steps.map(({ path }) => path));
  const releases: (() => void)[] = [];
  try {
    for (const { file, lock } of guardedFiles(home)) {
      if (leadsTo(file, written)) releases.push(await acquireLock(lock, PATIENCE_MS));
    }
    await work();
  } finally {
    for (const release of releases) release();
  }
}

/** A file that cannot be reached, such as a loop of links, must not stop changes to the others. */
function leadsTo(file: string, targets: ReadonlySet<string>): boolean {
  try {
    return targets.has(writeTarget(file));
  } catch (error) {
    if (['ELOOP', 'EACCES'].includes(errorCode(error) ?? '')) return targets.has(file);
    throw error;
  }
}

export function clearAbandonedDshLocks(home: string): void {
  for (const { lock } of guardedFiles(home)) clearIfAbandoned(lock);
}

/** DSH locks `settings.yaml` beside it, and a profile's patch through the profile's `package.json`. */
function guardedFiles(home: string): { file: string; lock: string }[] {
  const profiles = readDirectory(join(home, 'profiles'))
    .filter(({ kind }) => kind === 'directory')
    .map(({ name }) => join(home, 'profiles', name));
  return [
    { file: join(home, SETTINGS_FILE), lock: join(home, `${SETTINGS_FILE}.lock`) },
    ...profiles.map((folder) => ({ file: join(folder, PATCH_FILE), lock: join(folder, 'package.json.lock') })),
  ];
}
