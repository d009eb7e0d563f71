import type { Registration, Sample } from '../release/catalog';

/** What a plugin did with one config. */
export interface Variant {
  readonly registers: readonly Registration[];
  readonly sample: Sample;
}

/** The value given to a key that may name a registration. */
export const NAME_PLACEHOLDER = 'trial_name';

export const getRegistrationKey = ({ kind, name }: Registration): string => `${kind} ${name}`;

/**
 * Generalizes a plugin's registrations from its variants. `switches` are the keys that differ between `variants`, and
 * `renamed` has the variant in which each key is `NAME_PLACEHOLDER`. The first variant has the default config.
 */
export function inferRegistrations(
  variants: readonly Variant[],
  switches: readonly string[],
  renamed: ReadonlyMap<string, Variant | undefined>,
): Registration[] {
  const all = new Map(variants.flatMap(({ registers }) => registers.map((item) => [getRegistrationKey(item), item])));
  return [...all.values()].map((registration) => {
    const when = inferCondition(variants, switches, createPredicate(registration, variants));
    return { ...registration, when, nameFrom: inferNameSource(registration, variants[0] as Variant, renamed) };
  });
}

/** Whether a variant makes `registration`. A section that has text in any variant counts only where it has. */
function createPredicate({ kind, name }: Registration, variants: readonly Variant[]): (variant: Variant) => boolean {
  const isRegistered = ({ registers }: Variant): boolean =>
    registers.some((item) => item.kind === kind && item.name === name);
  const hasText = ({ sample }: Variant): boolean =>
    sample.sections.some((item) => item.name === name && item.text !== '');
  return kind === 'section' && variants.some(hasText) ? hasText : isRegistered;
}

/** The values for which `isMade` holds, over the fewest `switches` that decide it; undefined if it always holds. */
function inferCondition(
  variants: readonly Variant[],
  switches: readonly string[],
  isMade: (variant: Variant) => boolean,
): Registration['when'] {
  const project = (keys: readonly string[], { sample }: Variant): string =>
    JSON.stringify(Object.fromEntries(keys.map((key) => [key, sample.config[key] ?? null])));
  const [positive, negative] = [variants.filter(isMade), variants.filter((variant) => !isMade(variant))];
  if (negative.length === 0) return undefined;
  const isDecidedBy = (keys: readonly string[]): boolean =>
    new Set(positive.map((variant) => project(keys, variant))).isDisjointFrom(
      new Set(negative.map((variant) => project(keys, variant))),
    );
  const deciding = switches.reduce((keys, key) => {
    const others = keys.filter((other) => other !== key);
    return isDecidedBy(others) ? others : keys;
  }, switches);
  return [...new Set(positive.map((variant) => project(deciding, variant)))].map((json) => JSON.parse(json));
}

function inferNameSource(
  { kind, name }: Registration,
  base: Variant,
  renamed: ReadonlyMap<string, Variant | undefined>,
): Registration['nameFrom'] {
  for (const [key, variant] of renamed) {
    const value = String(base.sample.config[key]);
    const template = name.replace(value, '*');
    const hasRenamed = (otherKind: string, otherTemplate: string): boolean =>
      !!variant?.registers.some(
        (item) => item.kind === otherKind && item.name === otherTemplate.replace('*', NAME_PLACEHOLDER),
      );
    // A section that only another value of a switch registers is taken to follow the name of its tool.
    const isInBase = base.registers.some((item) => item.kind === kind && item.name === name);
    const follows = isInBase ? hasRenamed(kind, template) : kind === 'section' && hasRenamed('tool', '*');
    if (template !== name && follows) return { key, template };
  }
  return undefined;
}
