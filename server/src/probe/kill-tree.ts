import { spawnSync } from 'node:child_process';

/** Ends the leader of a process group, and whatever it started. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has already gone.
  }
}
