import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { archiveAround } from '../disk/asar';
import type { BootOptions } from './messages';
import { Scratch } from './scratch';
import type { ProbeOptions } from './supervisor';

/** Node cannot run what is in DSH Desktop's archive, so Desktop's own command does. */
function getCommand(installation: string, node: string): [string, ...string[]] {
  const archive = archiveAround(installation);
  return archive ? [join(archive, '../runtime/cli/bin/dsh')] : [node, join(installation, 'lib/bin.js')];
}

/** The output of `dsh --dump-config-schema` in a scratch home, whatever its exit status. */
export async function dumpConfigSchema(
  { installation, profile }: Pick<BootOptions, 'installation' | 'profile'>,
  { node, prepare, timeoutMs, signal }: ProbeOptions,
): Promise<string> {
  const scratch = new Scratch();
  try {
    const env = { ...prepare?.(scratch), ...scratch.environment(node) };
    const [program, ...args] = [...getCommand(installation, node), '--profile', profile, '--dump-config-schema'];
    const options = {
      env,
      cwd: scratch.work,
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
      signal,
      maxBuffer: 2 ** 26,
    } as const;
    return await new Promise((resolve) => void execFile(program, args, options, (_error, output) => resolve(output)));
  } finally {
    scratch.remove();
  }
}
