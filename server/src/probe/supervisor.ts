import { fork, type ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { fatalText } from './errors';
import { killTree } from './kill-tree';
import {
  createFailedBoot,
  type BootReport,
  type ImportJob,
  type ImportReport,
  type IntrospectionJob,
  type Job,
  type MountJob,
  type Observations,
  type PresetReport,
  type WorkerMessage,
} from './messages';
import { Scratch } from './scratch';

export interface ProbeOptions {
  readonly node: string;
  /** The bundled `worker/main.ts`. */
  readonly worker: string;
  /** For the boot, and again for each step. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** Fills each new scratch home, and gives any extra environment variables. */
  prepare?(scratch: Scratch): NodeJS.ProcessEnv | void;
}

interface Death {
  readonly phase: 'crash' | 'hang';
  readonly message: string;
}

interface Run<Step> {
  boot?: BootReport;
  readonly steps: Step[];
  /** The worker ended before it said that it was done. */
  death?: Death;
  stderr: string;
  readonly scratch: Scratch;
}

interface BootResult {
  readonly boot: BootReport;
  /** What the last process printed, with those that it started. */
  readonly stderr: string;
  /** Already removed; it says which paths in the reports were temporary. */
  readonly scratch: Scratch;
}

export interface MountResult extends BootResult {
  readonly presets: PresetReport[];
}

const STDERR_KEPT = 20_000;

/** Imports each module. One that hangs or exits is reported, and a new process goes on with the rest. */
export async function importModules(job: Omit<ImportJob, 'kind'>, options: ProbeOptions): Promise<ImportReport[]> {
  const reports: ImportReport[] = [];
  while (reports.length < job.steps.length) {
    const run = await runWorker<ImportReport>({ kind: 'import', steps: job.steps.slice(reports.length) }, options);
    reports.push(...run.steps);
    const culprit = job.steps[reports.length];
    if (culprit) reports.push({ specifier: culprit.specifier, error: run.death?.message });
  }
  return reports;
}

/** Boots DSH and mounts each preset, booting again whenever a preset ends the process. */
export async function mountPresets(job: Omit<MountJob, 'kind'>, options: ProbeOptions): Promise<MountResult> {
  const { steps, ...result } = await runBootSteps<PresetReport>(
    { ...job, kind: 'mount' },
    options,
    (index, failure) => ({
      id: job.steps[index] as string,
      failure,
    }),
  );
  return { ...result, presets: steps };
}

/** Boots DSH and runs each step. One that ends the process gives no observations. */
export function runIntrospection(
  job: Omit<IntrospectionJob, 'kind'>,
  options: ProbeOptions,
): Promise<BootResult & { steps: Observations[] }> {
  return runBootSteps<Observations>({ ...job, kind: 'introspect' }, options, () => ({}));
}

async function runBootSteps<Step>(
  job: MountJob | IntrospectionJob,
  options: ProbeOptions,
  describeDeath: (index: number, death: Death) => Step,
): Promise<BootResult & { steps: Step[] }> {
  const steps: Step[] = [];
  for (;;) {
    const remaining = { ...job, steps: job.steps.slice(steps.length) } as Job;
    const { scratch, death, stderr, ...run } = await runWorker<Step>(remaining, options);
    const boot = run.boot ?? createFailedBoot({ error: death?.message ?? '', timedOut: death?.phase === 'hang' });
    steps.push(...run.steps);
    // An earlier step may have caused the crash, so the step is retried in a new worker before it is blamed.
    const isIsolated = run.steps.length === 0 || (job.kind === 'mount' && job.together);
    if (death && isIsolated && boot.error === undefined && steps.length < job.steps.length)
      steps.push(describeDeath(steps.length, death));
    if (boot.error !== undefined || steps.length >= job.steps.length) return { boot, steps, stderr, scratch };
  }
}

async function runWorker<Step>(job: Job, options: ProbeOptions): Promise<Run<Step>> {
  options.signal?.throwIfAborted();
  const scratch = new Scratch();
  try {
    const child = fork(options.worker, {
      execPath: options.node,
      execArgv: [],
      cwd: scratch.work,
      env: { ...options.prepare?.(scratch), ...scratch.environment(options.node) },
      // Standard input stays open, because a profile that serves it exits at its end.
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
      // Its own process group, so that whatever it starts ends with it.
      detached: process.platform !== 'win32',
    });
    const run = await supervise<Step>(child, job, options);
    options.signal?.throwIfAborted();
    return { ...run, scratch };
  } finally {
    scratch.remove();
  }
}

async function supervise<Step>(
  child: ChildProcess,
  job: Job,
  { timeoutMs, signal }: ProbeOptions,
): Promise<Omit<Run<Step>, 'scratch'>> {
  const run: Omit<Run<Step>, 'scratch'> = { steps: [], stderr: '' };
  const groups = new Set(child.pid ? [child.pid] : []);
  let hasStarted = false;
  let ending: 'done' | 'hang' | undefined;
  const kill = (): void => groups.forEach(killTree);
  const timer = setTimeout(() => {
    ending ??= 'hang';
    kill();
  }, timeoutMs);
  process.prependOnceListener('exit', kill);
  signal?.addEventListener('abort', kill);
  child.stderr?.on('data', (chunk: Buffer) => (run.stderr = (run.stderr + chunk.toString()).slice(-STDERR_KEPT)));
  child.on('message', (message: WorkerMessage) => {
    // A plugin can send messages too.
    if (typeof message !== 'object' || !message) return;
    if ('detached' in message) return void groups.add(message.detached);
    timer.refresh();
    if ('started' in message) hasStarted = true;
    else if ('boot' in message) run.boot = message.boot;
    else if ('step' in message) run.steps.push(message.step as Step);
    else if ('done' in message) {
      ending = 'done';
      kill();
    }
  });
  try {
    const status = await new Promise((resolve, reject) => child.on('error', reject).on('exit', resolve).send(job));
    if (!hasStarted && !signal?.aborted)
      throw new Refusal(t('The helper process did not start: {0}', fatalText(run.stderr) || String(status)));
    if (ending === 'hang') run.death = { phase: 'hang', message: t('DSH gave no answer in {0} s.', timeoutMs / 1000) };
    if (ending) return run;
    // Its last words may still be in the pipe, which a process that it started can hold open for ever.
    await delay(100);
    return {
      ...run,
      death: { phase: 'crash', message: fatalText(run.stderr) || t('DSH exited with status {0}.', String(status)) },
    };
  } finally {
    clearTimeout(timer);
    process.off('exit', kill);
    signal?.removeEventListener('abort', kill);
    kill();
    child.stderr?.destroy();
  }
}
