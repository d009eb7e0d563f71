import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import { Missing } from './needs';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CACHE = join(ROOT, '.cache');

export function run(program: string, args: string[], cwd = ROOT): void {
  // npm is a batch file on Windows.
  execFileSync(program, args, {
    cwd,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32' && program === 'npm',
  });
}

function isProvided(name: string, recipe: string): boolean {
  const folder = join(CACHE, name);
  return existsSync(folder) && existsSync(`${folder}.recipe`) && readFileSync(`${folder}.recipe`, 'utf8') === recipe;
}

/** A folder in the cache, filled by `install` unless it was already filled for the same `recipe`. */
export function provided(name: string, recipe: string, install: (folder: string) => void): string {
  const folder = join(CACHE, name);
  if (isProvided(name, recipe)) return folder;
  console.error(`Installing ${name} into .cache/`);
  // The stamp goes too, so that an interrupted install is not taken for a whole one.
  for (const path of [`${folder}.recipe`, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  install(folder);
  writeFileSync(`${folder}.recipe`, recipe);
  return folder;
}

/** The folder of a conda-forge package's programs, or nothing if there is no conda to fetch it with. */
export function fromCondaForge(name: string, version: string): string | undefined {
  const conda = ['micromamba', 'mamba', 'conda'].find((program) => which.sync(program, { nothrow: true })) ?? '';
  if (!conda && !isProvided(name, version)) return undefined;
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const folder = provided(name, version, (prefix) =>
    run(conda, ['create', ...options, '--prefix', prefix, `${name}=${version}`]),
  );
  return join(folder, 'bin');
}

export const notOnPath = (program: string): Missing =>
  new Missing(`${program} is needed. Put it on PATH, or put micromamba, mamba or conda there to have it fetched.`);
