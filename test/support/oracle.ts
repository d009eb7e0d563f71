import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { installationAt } from '../../server/src/disk/find-installation';
import { LiveFiles } from '../../server/src/disk/live-files';
import { findNode } from '../../server/src/probe/find-node';
import { mountPresets } from '../../server/src/probe/supervisor';
import { DSH, WORKER } from './places';

const installation = join(DSH, 'node_modules/@deepseek-ai/dsh');

/**
 * Asks the real DSH about presets, on a copy of a home, through the same code as `verify`.
 * `together` keeps each mounted; `turn` sends a message to a mock model that makes the given tool calls.
 */
export async function askDsh(home, ids, { together, turn, timeoutMs = 60_000 } = {}) {
  const prepare = (scratch) => cpSync(home, scratch.home, { recursive: true, verbatimSymlinks: true });
  const files = new LiveFiles();
  const options = {
    node: await findNode(files, installationAt(files, installation)),
    worker: WORKER,
    timeoutMs,
    prepare,
  };
  return mountPresets({ installation, profile: 'web', overlays: [], steps: ids, together, turn }, options);
}
