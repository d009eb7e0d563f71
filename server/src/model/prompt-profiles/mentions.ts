import { get, itemsOf, pairsOf, type Node } from '../../yaml/nodes';
import type { Instance } from '../rows/instance';
import type { Row } from '../rows/row';
import type { Entry, Library } from './library';

/** A value that names a section or a profile. */
export interface Mention {
  readonly node: Node;
  readonly by: Instance;
  /** It is in the config in force, not in one that a later entry replaces. */
  readonly isLive: boolean;
}

/** Every config that the layers give a row, the insert's first. */
const configsOf = (row: Row): Node[] => [row.node, ...row.overrides].flatMap((holder) => get(holder, 'config') ?? []);

/** The `config.id` values that define an entry, in its insert and in its overrides. */
export const definitionsOf = ({ instance, id }: Entry): Node[] =>
  configsOf(instance.row).flatMap((config) => [get(config, 'id') ?? []].flat().filter(({ value }) => value === id));

export function mentionsOf({ main, profiles }: Library, { kind, id }: Pick<Entry, 'kind' | 'id'>): Mention[] {
  const holders = kind === 'section' ? profiles.all.map(({ instance }) => instance) : main ? [main] : [];
  const valuesIn = (config: Node): (Node | undefined)[] =>
    kind === 'section'
      ? itemsOf(get(config, 'sections')).map((item) => get(item, 'id'))
      : [get(config, 'default'), ...pairsOf(get(config, 'lastByWorkspace')).map(({ value }) => value)];
  return holders.flatMap((by) =>
    configsOf(by.row).flatMap((config) =>
      valuesIn(config).flatMap((node) =>
        node?.value === id ? [{ node, by, isLive: config === by.row.get('config') }] : [],
      ),
    ),
  );
}
