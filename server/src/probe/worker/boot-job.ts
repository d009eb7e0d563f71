import { GROUP, isOfficial } from '../../release/catalog';
import { getModelEnvironment } from '../adapters/launcher';
import { unmountDirectoryPresets } from '../adapters/trial-presets';
import { describeError } from '../errors';
import {
  createFailedBoot,
  type IntrospectionJob,
  type MountJob,
  type Observations,
  type PresetReport,
  type WorkerMessage,
} from '../messages';
import { observeBuiltInPreset } from './built-in-preset';
import { Harness, UnsupportedRelease } from './harness';
import { startMockModel, type MockModel } from './mock-model';
import { stayOffline } from './offline';
import { openSession } from './open-session';
import { PluginTrials } from './plugin-trials';
import { TrialRunner } from './trial-runner';

export async function runBootJob(
  job: MountJob | IntrospectionJob,
  send: (message: WorkerMessage) => Promise<void>,
): Promise<void> {
  const logs = new Set<string>();
  const model = await startMockModel((job.kind === 'mount' && job.turn) || []);
  Object.assign(process.env, getModelEnvironment(model.url));
  stayOffline(model, (line) => logs.add(line));

  let harness: Harness;
  try {
    harness = await Harness.boot(job, logs);
  } catch (error) {
    const isUnsupported = error instanceof UnsupportedRelease;
    return send({ boot: createFailedBoot({ error: describeError(error), isUnsupported, logs: [...logs] }) });
  }
  await send({ boot: await harness.describeHost() });

  // DSH exits on an unhandled rejection. The supervisor reports that, rather than its consequences here.
  let isExiting = false;
  process.on('unhandledRejection', () => (isExiting = true));
  for await (const step of job.kind === 'mount'
    ? mountEach(job, harness, model)
    : collectObservations(job, harness, model)) {
    if (isExiting) return new Promise(() => {});
    await send({ step });
  }
}

/** Stops early, so that the supervisor boots again, once a preset may have changed the process. */
async function* mountEach(job: MountJob, harness: Harness, model: MockModel): AsyncIterable<PresetReport> {
  const initialState = getProcessState(harness);
  for (const id of job.steps) {
    const report = await openSession(harness, id, { model: job.turn && model });
    yield report;
    if (job.together) continue;
    if (report.failure?.phase !== 'discovery') await unmountDirectoryPresets(harness);
    harness.takeLogs();
    if (ranForeignCode(report) || getProcessState(harness) !== initialState) return;
  }
}

async function* collectObservations(
  job: IntrospectionJob,
  harness: Harness,
  model: MockModel,
): AsyncIterable<Observations> {
  const runner = new TrialRunner(harness, model);
  const trials = new PluginTrials(job, runner);
  for (const step of job.steps)
    yield 'plugin' in step ? trials.observe(step.plugin) : observeBuiltInPreset(job, runner, step.preset);
}

/** Only DSH's own plugins are known to undo their effects. */
function ranForeignCode({ rows = [] }: PresetReport): boolean {
  return rows.some(({ name }) => !isOfficial(name) && name !== GROUP);
}

function getProcessState({ services }: Harness): string {
  return JSON.stringify([process.env, process.cwd(), services.length]);
}
