import { RUN_CODE, SDK_SECTION, type Registration, type Sample } from '../../release/catalog';
import { digestTools } from '../../release/registrations';
import { applyDefaults } from '../../schema/schema';
import type { IntrospectionJob, Observations, PresetReport, RowReport } from '../messages';
import type { TrialRunner } from './trial-runner';

/** What the rows of a built-in preset, and the host's rows under it, add to a session. */
export async function observeBuiltInPreset(
  job: IntrospectionJob,
  runner: TrialRunner,
  id: string,
): Promise<Observations> {
  const report = await runner.openPreset(id);
  const { rows = [], hostRows = [], skillProviders = {} } = report;
  const observations: Record<string, Observations[string]> = {};
  for (const row of [...hostRows, ...rows].filter(({ state }) => state === 'active')) {
    const inPreset = rows.includes(row);
    const providers = row.registers.filter(({ kind }) => kind === 'skill-provider').map(({ name }) => name);
    const skills = Object.keys(skillProviders)
      .filter((name) => !inPreset && providers.includes(skillProviders[name] ?? ''))
      .map((name): Registration => ({ kind: 'skill', name }));
    const config = applyDefaults(job.plugins[row.name]?.config, row.config);
    const { registers = [], samples = [] } = observations[row.name] ?? {};
    observations[row.name] = {
      registers: [...registers, ...row.registers, ...skills],
      samples: [...samples, createSample(report, row, inPreset, config)],
    };
  }
  return observations;
}

/** The sections and tools that `row` gave the session. */
export function createSample(
  { sections = [], tools = [] }: PresetReport,
  { registers }: RowReport,
  inPreset: boolean,
  config: Sample['config'],
): Sample {
  const isOwn = (kind: Registration['kind'], name: string): boolean =>
    registers.some((item) => item.kind === kind && item.name === name);
  const toolsDigest = digestTools(tools.filter(({ name }) => name !== RUN_CODE));
  return {
    config,
    sections: sections
      .filter(({ name, row }) => row?.inPreset === inPreset && isOwn('section', name))
      .flatMap(({ name, text, samples = [] }) => (name === SDK_SECTION ? { name, text, toolsDigest } : samples)),
    tools: tools.filter(({ name }) => isOwn('tool', name)),
  };
}
