import type { Job, WorkerMessage } from '../messages';
import { runBootJob } from './boot-job';
import { inspectModule } from './inspect-module';
import { tieToParent } from './lifeline';

const send = (message: WorkerMessage): Promise<void> =>
  new Promise((resolve) => process.send?.(message, () => resolve()));

async function run(job: Job): Promise<void> {
  await send({ started: true });
  if (job.kind === 'import') for (const target of job.steps) await send({ step: await inspectModule(target) });
  else await runBootJob(job, send);
  await send({ done: true });
}

process.once('message', run);
tieToParent((pid) => void send({ detached: pid }));
