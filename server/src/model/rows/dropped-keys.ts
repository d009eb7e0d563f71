import { isDeepStrictEqual } from 'node:util';
import { keysOf, type Schema } from '../../schema/schema';
import { get, pairOf, pairsOf, type Pair } from '../../yaml/nodes';
import type { Application } from './composition';

/** The keys of the earlier config that an override leaves out, where that changes what the plugin gets. */
export function droppedKeys({ entry, displaced }: Application, schema: Schema | undefined): Pair[] {
  const config = get(entry, 'config');
  const earlier = displaced?.find(({ name }) => name === 'config')?.value;
  if (!config || config.kind === 'expression') return [];
  return pairsOf(earlier).filter(
    ({ name, value }) => !pairOf(config, name) && !isDeepStrictEqual(value.value, keysOf(schema)[name]?.default),
  );
}
