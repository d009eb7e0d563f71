import { isDeepStrictEqual } from 'node:util';
import { type Registration, type Sample, GROUP } from '../../release/catalog';
import { applyDefaults, choicesOf, keysOf } from '../../schema/schema';
import { PROCESS_SERVICES } from '../adapters/packages';
import { inferRegistrations, NAME_PLACEHOLDER, type Variant } from '../infer-registrations';
import type { IntrospectionJob, Observations, PresetReport, TrialPlugin } from '../messages';
import { createSample } from './built-in-preset';
import { findConstraints } from './constraints';
import type { TrialRunner } from './trial-runner';

type Config = Readonly<Record<string, unknown>>;

/** Caps the combinations of one plugin's switches. The keys past the cap are varied one at a time. */
const MAX_COMBINATIONS = 64;
const SUBJECT_ID = 'subject';

/** Mounts each plugin alone in a preset, with each switch changed, to see what it registers. */
export class PluginTrials {
  private readonly baselines = new Map<string, Promise<PresetReport>>();

  constructor(
    private readonly job: IntrospectionJob,
    private readonly runner: TrialRunner,
  ) {}

  async observe(name: string): Promise<Observations> {
    const { job, runner } = this;
    const plugin = job.plugins[name] as TrialPlugin;
    const config = getMinimalConfig(plugin);
    const providers = this.findProviders(plugin);
    if (!config || !providers) return {};
    if (plugin.plane === 'host') {
      const error = await runner.getMountError(this.createRows(providers, name, config));
      return /already|duplicate/i.test(error ?? '') ? { [name]: { clashesWithHost: true } } : {};
    }
    const mount = (changes: Config): Promise<Variant | undefined> =>
      this.mount(providers, name, { ...config, ...changes });
    const base = await mount({});
    if (!base) return {};

    const { variants, switches, inertKeys } = await varySwitches(plugin, base, mount);
    const renamed = new Map<string, Variant | undefined>();
    for (const [key, { type, default: fallback }] of Object.entries(keysOf(plugin.config)))
      if (key.endsWith('Name') && type === 'string' && fallback)
        renamed.set(key, await mount({ [key]: NAME_PLACEHOLDER }));
    const builtIn: (Variant | undefined)[] = [];
    for (const builtInConfig of plugin.builtInConfigs) builtIn.push(await mount(builtInConfig));
    const getError = (changes: Config): Promise<string | undefined> =>
      runner.getMountError(this.createRows(providers, name, { ...config, ...changes }));
    return {
      [name]: {
        registers: inferRegistrations(variants, switches, renamed),
        samples: [...variants, ...builtIn].flatMap((variant) => variant?.sample ?? []),
        inertKeys: inertKeys.length > 0 ? inertKeys : undefined,
        constraints: job.isThorough ? await findConstraints(plugin.config, config, getError) : undefined,
      },
    };
  }

  /** The plugins that must run beside `plugin` for the services that the host lacks; undefined if there are none. */
  private findProviders({ inject }: TrialPlugin, chain: readonly string[] = []): string[] | undefined {
    const providers: string[] = [];
    for (const service of inject) {
      if (PROCESS_SERVICES.has(service)) return undefined;
      if (this.runner.harness.ctx.get(service) !== undefined) continue;
      const [name, provider] =
        Object.entries(this.job.plugins).find(
          ([, other]) => other.plane === 'preset' && other.services.includes(service),
        ) ?? [];
      const indirect = name && provider && !chain.includes(name) && this.findProviders(provider, [...chain, name]);
      if (!indirect) return undefined;
      providers.push(...indirect, name);
    }
    return [...new Set(providers)];
  }

  /** One group that isolates every service which its rows provide. */
  private createRows(providers: readonly string[], subject?: string, config?: Config): unknown[] {
    const { plugins } = this.job;
    const rows = [
      ...providers.map((name) => ({ name, config: getMinimalConfig(plugins[name] as TrialPlugin) })),
      ...(subject ? [{ id: SUBJECT_ID, name: subject, config }] : []),
    ];
    const services = rows.flatMap(({ name }) => plugins[name]?.services ?? []);
    const isolate = Object.fromEntries(services.map((service) => [service, true]));
    return [{ name: GROUP, group: true, isolate, config: rows }];
  }

  /** Tools can come through a registry that is not observed, so the session is compared with one without the plugin. */
  private async mount(providers: readonly string[], name: string, config: Config): Promise<Variant | undefined> {
    const baselineKey = providers.join();
    if (!this.baselines.has(baselineKey))
      this.baselines.set(baselineKey, this.runner.openRows(this.createRows(providers)));
    const baseline = await this.baselines.get(baselineKey);
    const report = await this.runner.openRows(this.createRows(providers, name, config));
    const row = report.rows?.find(({ id }) => id === SUBJECT_ID);
    if (report.failure || row?.state !== 'active') return undefined;

    const added = [
      ...(report.tools ?? [])
        .filter((tool) => !baseline?.tools?.some((other) => other.name === tool.name))
        .map((tool): Registration => ({ kind: 'tool', name: tool.name })),
      ...(report.skills ?? [])
        .filter((skill) => !baseline?.skills?.includes(skill))
        .map((skill): Registration => ({ kind: 'skill', name: skill })),
    ];
    const registers = [...row.registers, ...added];
    const filled: Sample['config'] = applyDefaults(this.job.plugins[name]?.config, config);
    return { registers, sample: createSample(report, { ...row, registers }, true, filled) };
  }
}

/** The required keys, as DSH's own files set them or with their first choice; undefined if one has neither. */
function getMinimalConfig({ config, example = {} }: TrialPlugin): Config | undefined {
  const entries = Object.entries(keysOf(config))
    .filter(([, { required }]) => required)
    .map(([key, schema]) => [key, example[key] ?? choicesOf(schema)[0]]);
  return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
}

/** Changes each boolean or choice alone, and then tries every combination of those that had an effect. */
async function varySwitches(
  plugin: TrialPlugin,
  base: Variant,
  mount: (changes: Config) => Promise<Variant | undefined>,
): Promise<{ variants: Variant[]; switches: string[]; inertKeys: string[] }> {
  const variants = new Map<string, Variant | undefined>([['{}', base]]);
  const getVariant = async (changes: Config): Promise<Variant | undefined> => {
    const key = JSON.stringify(changes);
    if (!variants.has(key)) variants.set(key, await mount(changes));
    return variants.get(key);
  };
  const getEffect = ({ registers, sample }: Variant): unknown => [registers, sample.sections, sample.tools];

  const switches: string[] = [];
  const inertKeys: string[] = [];
  let combinations: Config[] = [{}];
  for (const [key, schema] of Object.entries(keysOf(plugin.config))) {
    const values = choicesOf(schema).filter((value) => value !== undefined && value !== base.sample.config[key]);
    let hasEffect = false;
    for (const value of values) {
      const variant = await getVariant({ [key]: value });
      hasEffect ||= !!variant && !isDeepStrictEqual(getEffect(variant), getEffect(base));
    }
    if (values.length > 0) (hasEffect ? switches : inertKeys).push(key);
    if (hasEffect && combinations.length * (values.length + 1) <= MAX_COMBINATIONS)
      combinations = combinations.flatMap((changes) => [
        changes,
        ...values.map((value) => ({ ...changes, [key]: value })),
      ]);
  }
  for (const changes of combinations) await getVariant(changes);
  return { variants: [...variants.values()].filter((variant) => !!variant), switches, inertKeys };
}
