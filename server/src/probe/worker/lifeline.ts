import { ChildProcess } from 'node:child_process';
import { Worker } from 'node:worker_threads';
import { killTree } from '../kill-tree';

/** Runs on a thread of its own, since a row can freeze the main one. Our own group goes last. */
const WATCHDOG = `
  const { parentPort, workerData: parent } = require('node:worker_threads');
  const groups = [process.pid];
  parentPort.on('message', (pid) => groups.unshift(pid));
  setInterval(() => {
    if (process.ppid !== parent) for (const pid of groups) try { process.kill(-pid, 'SIGKILL'); } catch {}
  }, 250);
`;

/** Sees to it that nothing started in this process outlives the check, even if our parent is killed. */
export function tieToParent(onDetached: (pid: number) => void): void {
  // Windows has no process groups, and an orphan there keeps its parent's id.
  if (process.platform === 'win32') return void process.once('disconnect', () => killTree(process.pid));
  const watchdog = new Worker(WATCHDOG, { eval: true, workerData: process.ppid });
  const prototype = ChildProcess.prototype as ChildProcess & { spawn(options: { detached?: boolean }): unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    if (options.detached && this.pid) {
      watchdog.postMessage(this.pid);
      onDetached(this.pid);
    }
    return result;
  };
}
