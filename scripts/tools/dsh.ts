import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { provided, ROOT, run } from './cache';

/** Installs one of the lock files under `test/fixtures/`. DSH's own ranges admit Cordis versions that break it. */
export function provideLocked(name: string): string {
  const source = join(ROOT, 'test/fixtures', name);
  return provided(name, readFileSync(join(source, 'package-lock.json'), 'utf8'), (folder) => {
    cpSync(source, folder, { recursive: true });
    run('npm', ['ci', '--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], folder);
  });
}
