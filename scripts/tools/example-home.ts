import { cpSync, existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Machine } from '../../server/src/disk/find-installation';
import type { Installation } from '../../server/src/model/home/setup';
import { Workspace } from '../../server/src/workspace/workspace';
import { ROOT } from './cache';

const WORKER = join(ROOT, 'dist/probe.js');

/** The DSH that the extension would use: `DSH_INSTALL_DIR`, else a discovered one. Throws if that variable names none. */
export function findUserInstallation(
  machine: Machine = { env: process.env, userHome: homedir() },
): Installation | undefined {
  const workspace = new Workspace({}, WORKER, machine);
  const [problem] = workspace.status.problems;
  if (problem) throw new Error(problem);
  return workspace.home().setup.installation;
}

/**
 * Returns the scratch home under `parentDirectory` for the storage form that `release` reads. A missing one is copied
 * from `examples/`; an existing one keeps the user's changes.
 */
export async function provideExampleHome(
  parentDirectory: string,
  release: { readonly declaresPresets: boolean; readonly version?: string },
): Promise<string> {
  const name = release.declaresPresets ? 'declared-home' : 'home';
  const home = join(parentDirectory, `example-${name}`);
  if (existsSync(home)) return home;
  cpSync(join(ROOT, 'examples', name), home, { recursive: true });
  // The declarations are valid in every release that reads them. The directories are written for 0.1.0.
  if (!release.declaresPresets && release.version) await migrateHome(home, release.version);
  return home;
}

async function migrateHome(home: string, version: string): Promise<void> {
  const workspace = new Workspace({ home, target: version }, WORKER, { env: {}, userHome: home });
  const result = await workspace.perform({ operation: { name: 'migrate', args: { to: version } } });
  if (result.status === 'done' || result.status === 'unchanged') return;
  rmSync(home, { recursive: true });
  throw new Error(`Cannot migrate the examples to DSH ${version}: ${JSON.stringify(result)}`);
}
