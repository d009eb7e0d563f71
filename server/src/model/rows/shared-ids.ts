import type { Features } from '../../release/features';
import type { Instance } from './instance';

/** The rows that DSH creates under one id, for each id that repeats, in the order of the file. */
export function sharingIds(instances: readonly Instance[]): Instance[][] {
  const created = instances.filter(({ row, parent }) => row.id !== undefined && parent?.starts !== false);
  if (new Set(created.map(({ row }) => row.id)).size === created.length) return [];
  return [...Map.groupBy(created, ({ row }) => row.id).values()].filter(({ length }) => length > 1);
}

interface Survivor {
  readonly plugin: Instance;
  readonly config: Instance;
}

/**
 * Rows of different groups that share an id become one entry. DSH creates rows level by level, and each takes the entry
 * over, but a plugin that is still being imported stays, and gets the config of the last row. On Node 26 an import is
 * over before the next level begins; on Node 22, and in releases with `features.lastSiblingWins`, it is not.
 */
export function survivorOf(twins: readonly Instance[], imports: 'quick' | 'slow' = 'quick'): Survivor | undefined {
  const isNested = twins.some(({ row }) => row.parent?.lineage.some(({ id }) => id === row.id));
  if (isNested || new Set(twins.map(({ parent }) => parent)).size < twins.length) return undefined;
  const ordered = twins.toSorted((a, b) => a.row.lineage.length - b.row.lineage.length);
  const last = ordered.at(-1) as Instance;
  const rivals = ordered.filter(({ row }) => imports === 'slow' || row.lineage.length === last.row.lineage.length);
  const first = rivals.find(({ row, enabled }) => !row.isGroup && enabled !== false) ?? last;
  return { plugin: first.row.name === last.row.name && last.enabled !== false ? last : first, config: last };
}

/** The rows that are lost to another with their id, and the rows inside them. */
export function displacedIn(instances: readonly Instance[], { lastSiblingWins }: Features): ReadonlySet<Instance> {
  const displaced = new Set<Instance>();
  for (const duplicates of sharingIds(instances)) {
    const lastByParent = new Map(duplicates.map((instance) => [instance.parent, instance]));
    const twins = lastSiblingWins ? [...lastByParent.values()] : duplicates;
    for (const instance of duplicates)
      if (lastSiblingWins && lastByParent.get(instance.parent) !== instance) displaced.add(instance);
    const survivor = twins.length > 1 ? survivorOf(twins, lastSiblingWins ? 'slow' : 'quick') : undefined;
    for (const twin of twins) if (survivor && twin !== survivor.plugin) displaced.add(twin);
  }
  for (const instance of instances) if (instance.parent && displaced.has(instance.parent)) displaced.add(instance);
  return displaced;
}
