import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { provideLocked } from '../../scripts/tools/dsh';
import { CLI, TEST_CACHE } from './places';

export default function provideDsh() {
  process.env.DSH_NODE_EXECUTABLE = process.execPath;
  const env = { ...process.env, XDG_CACHE_HOME: TEST_CACHE, LOCALAPPDATA: TEST_CACHE };
  execFileSync(process.execPath, [CLI, 'list', '--dsh', provideLocked('dsh'), '--home', join(TEST_CACHE, 'no-home')], {
    env,
  });
}
