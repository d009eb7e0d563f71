import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { t } from '@vscode/l10n';
import satisfies from 'semver/functions/satisfies';
import { glob } from 'tinyglobby';
import which from 'which';
import { upwardFrom } from '../base/paths';
import { Refusal } from '../base/refusal';
import { packageAt } from '../model/code/packages';
import type { Files } from '../model/files';
import type { Installation } from '../model/home/setup';

/** For an installation whose manifest has no `engines.node`. */
const DEFAULT_NODE_RANGE = '^22.19.0 || >=24.0.0';
const VERSION_MANAGERS = [
  '.nvm/versions/node/*/bin/node',
  '.volta/tools/image/node/*/bin/node',
  '.local/share/{fnm/node-versions/*/installation,mise/installs/node/*}/bin/node',
];

/** A Node in the range that the installation requires. The editor's own may be older, or an Electron that DSH's native modules do not fit. */
export async function findNode(
  files: Files,
  { directory, version }: Installation,
  preferred?: string,
): Promise<string> {
  const range = packageAt(files, directory)?.manifest.engines?.node ?? DEFAULT_NODE_RANGE;
  const tried = new Set<string>();
  for await (const candidate of candidates(directory, preferred)) {
    if (!candidate || tried.has(candidate)) continue;
    if (await isInRange(candidate, range)) return candidate;
    tried.add(candidate);
  }
  throw new Refusal(
    t('DSH {0} needs Node {1}, and none was found. Put one on PATH or set DSH_NODE_EXECUTABLE.', version, range),
  );
}

async function* candidates(installation: string, preferred?: string): AsyncIterable<string | undefined> {
  yield preferred;
  yield process.env.DSH_NODE_EXECUTABLE;
  if (!process.versions.electron) yield process.execPath;
  yield* (await which('node', { all: true, nothrow: true })) ?? [];
  // A global install lies under the prefix of the Node that made it.
  for (const above of upwardFrom(installation))
    if (above.endsWith(join('lib', 'node_modules'))) yield join(above, '../../bin/node');
  yield* await glob(VERSION_MANAGERS, { cwd: homedir(), absolute: true, dot: true });
  yield process.execPath;
}

async function isInRange(program: string, range: string): Promise<boolean> {
  const output =
    program === process.execPath
      ? { stdout: process.version }
      : await promisify(execFile)(program, ['--version'], { timeout: 5000 }).catch(() => undefined);
  return satisfies(output?.stdout.trim() ?? '', range);
}
