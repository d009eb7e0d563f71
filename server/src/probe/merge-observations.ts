import { mapValues, own, uniqueBy } from '../base/collections';
import type { Catalog, Plugin, Registration, Sample, SectionSample } from '../release/catalog';
import { getRegistrationKey } from './infer-registrations';
import type { Observations } from './messages';

/**
 * Adds what mounting showed to the imported `plugins`. Trials generalize over configs, so their registrations take
 * precedence over those in built-in presets. `isTransient` recognizes text that holds only for this run.
 */
export function mergeObservations(
  plugins: Catalog['plugins'],
  trials: readonly Observations[],
  builtIn: readonly Observations[],
  isTransient: (text: string) => boolean,
): Record<string, Plugin> {
  return mapValues(plugins, (plugin, name) => {
    const trial = trials.map((step) => own(step, name)).find(Boolean);
    const observed = builtIn.flatMap((step) => own(step, name) ?? []);
    // A host row that is off on this platform or profile adds a service, which importing it has shown.
    if (!trial?.registers && observed.length === 0)
      return { ...plugin, ...trial, open: (plugin.plane !== 'host' && plugin.open) || undefined };

    const samples = [trial, ...observed].flatMap((item) => item?.samples ?? []);
    const registers = trial?.registers ?? observed.flatMap((item) => item.registers ?? []);
    const stable = samples
      .map((sample) => ({
        ...sample,
        sections: sample.sections.filter(({ text }) => !/127\.0\.0\.1:\d/.test(text) && !isTransient(text)),
      }))
      .filter(({ sections, tools }) => sections.length + tools.length > 0);
    return {
      ...plugin,
      ...trial,
      open: undefined,
      registers: uniqueBy(registers, getRegistrationKey).map((item) => addVisibility(item, samples)),
      samples: stable.length > 0 ? uniqueBy(stable, (sample) => JSON.stringify(sample)) : undefined,
    };
  });
}

/** Records, without any prose, when the model sees a registration. */
function addVisibility(registration: Registration, samples: readonly Sample[]): Registration {
  const { kind, name } = registration;
  if (kind === 'tool') {
    const isOffered = samples.some(({ tools }) => tools.some((tool) => tool.name === name));
    return isOffered ? registration : { ...registration, isHidden: true };
  }
  const rendered =
    kind === 'section' ? samples.flatMap(({ sections }) => sections.filter((item) => item.name === name)) : [];
  if (rendered.length === 0) return registration;
  return rendered.some(({ text }) => text)
    ? { ...registration, needsTool: findNeededTool(rendered) }
    : { ...registration, text: '' };
}

/** The tool that was present whenever the section had text. */
function findNeededTool(rendered: readonly SectionSample[]): string | undefined {
  const nonEmpty = rendered.filter(({ text }) => text);
  return Object.keys(nonEmpty[0]?.tools ?? {}).find((tool) => nonEmpty.every(({ tools }) => tools?.[tool]));
}
