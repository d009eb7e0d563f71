import type { Plugin } from '../release/catalog';
import { keysOf, type Schema } from '../schema/schema';

export interface RequiredKey {
  readonly name: string;
  readonly schema: Schema;
  /** How DSH's own files set it, if they do. */
  readonly value: unknown;
}

/** The keys that a plugin cannot start without. Of several shapes, such as MCP's transports, the one that fits `given`. */
export function requiredKeys(
  { config, example }: Plugin,
  given: Readonly<Record<string, unknown>> = {},
): RequiredKey[] {
  const fits = ({ keys = {} }: Schema): boolean =>
    Object.entries(keys).every(([name, key]) => key.type !== 'const' || (given[name] ?? key.value) === key.value);
  const shape = config?.options?.find(fits) ?? config;
  return Object.entries(keysOf(shape))
    .filter(([, schema]) => schema.required)
    .map(([name, schema]) => ({ name, schema, value: given[name] ?? example?.[name] ?? schema.value }));
}
