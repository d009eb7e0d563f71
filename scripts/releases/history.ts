import { isRecord } from '../../server/src/base/collections';
import { servicesOf, type Catalog } from '../../server/src/release/catalog';
import type { History, Subject } from '../../server/src/release/history';
import type { Migration } from '../../server/src/release/migrations';
import type { Snapshot } from '../../server/src/release/snapshot';
import { isOlder } from '../../server/src/release/versions';
import { keysOf } from '../../server/src/schema/schema';

/** A release with its whole catalog. */
export type ResolvedSnapshot = Snapshot & { readonly version: string };

export interface Removal {
  readonly subject: Subject | 'preset' | 'tool' | 'service' | 'variable';
  readonly name: string;
  /** The last release that is known to have it, and the first that is known to lack it. */
  readonly after: string;
  readonly by: string;
}

/** Removals that were reviewed and need no migration, such as those of packages for DSH's own interface. */
export interface InternalRemovals {
  readonly since: string;
  readonly reason: string;
  readonly names: readonly string[];
}

/** The plugins that were mounted in a preset. */
const listPresetPlugins = ({ plugins }: Catalog): [string, Catalog['plugins'][string]][] =>
  Object.entries(plugins).filter(([, { plane, open }]) => plane !== 'host' && !open);

function listHostRowIds({ layout, outlines }: Snapshot): string[] {
  const entries = (layout.profiles.web ?? []).flatMap((name) => outlines.bundles[name] ?? []).filter(isRecord);
  return entries.flatMap(({ insert }) =>
    [insert ?? []]
      .flat()
      .filter(isRecord)
      .map(({ id }) => String(id)),
  );
}

/** The names of each kind in a release. Those that only running it shows are undefined for a release that was not run. */
const LISTS: Record<Removal['subject'], (snapshot: Snapshot) => readonly string[] | undefined> = {
  plugin: ({ catalog }) => Object.keys(catalog.plugins),
  row: listHostRowIds,
  preset: ({ layout }) => layout.presetIds,
  key: ({ base, catalog }) =>
    base
      ? undefined
      : Object.entries(catalog.plugins).flatMap(([name, { config }]) =>
          Object.keys(keysOf(config)).map((key) => `${name} ${key}`),
        ),
  tool: ({ base, catalog }) =>
    base
      ? undefined
      : listPresetPlugins(catalog).flatMap(([name, { registers }]) =>
          registers.filter(({ kind }) => kind === 'tool').map((tool) => `${name} ${tool.name}`),
        ),
  service: ({ base, catalog }) =>
    base ? undefined : listPresetPlugins(catalog).flatMap(([, plugin]) => [...servicesOf(plugin), ...plugin.inject]),
  variable: ({ base, catalog }) =>
    base
      ? undefined
      : Object.values(catalog.plugins).flatMap(({ registers }) =>
          registers.filter(({ kind }) => kind === 'variable').map(({ name }) => name),
        ),
};

/** When each name appeared and disappeared over `releases`, which are ordered oldest first. */
export function compareReleases(releases: readonly ResolvedSnapshot[]): { history: History; removals: Removal[] } {
  const history = {
    plugin: { added: {}, removed: {} },
    row: { added: {}, removed: {} },
    key: { added: {}, removed: {} },
  };
  const removals: Removal[] = [];
  for (const subject of Object.keys(LISTS) as Removal['subject'][]) {
    const dates = (history as Record<string, Record<'added' | 'removed', Record<string, string>>>)[subject];
    const known = releases.filter((release) => LISTS[subject](release));
    for (const [index, release] of known.slice(1).entries()) {
      const previous = known[index] as ResolvedSnapshot;
      const [before, after] = [previous, release].map((item) => new Set(LISTS[subject](item))) as [
        Set<string>,
        Set<string>,
      ];
      const isInBoth = (name: string): boolean => isOwnerInBoth(subject, name, previous, release);
      for (const name of after.difference(before)) if (dates && isInBoth(name)) dates.added[name] ??= release.version;
      for (const name of [...before.difference(after)].filter(isInBoth)) {
        if (dates) dates.removed[name] = release.version;
        removals.push({ subject, name, after: previous.version, by: release.version });
      }
    }
  }
  return { history, removals };
}

/** A key or tool that comes or goes with its plugin is no change of its own, and neither is a service that is only no longer injected. */
function isOwnerInBoth(subject: Removal['subject'], name: string, ...releases: readonly Snapshot[]): boolean {
  if (subject === 'service') {
    const { plugins, launcherServices } = (releases[1] as Snapshot).catalog;
    return ![...launcherServices, ...Object.values(plugins).flatMap(servicesOf)].includes(name);
  }
  const [owner = '', member] = name.split(' ');
  return (
    member === undefined ||
    releases.every(({ catalog }) => catalog.plugins[owner] && !(subject === 'tool' && catalog.plugins[owner].open))
  );
}

function listRemovedNames(migration: Migration): readonly string[] {
  switch (migration.kind) {
    case 'plugin-renamed':
      return [migration.plugin, migration.rowId?.[0] ?? []].flat();
    case 'plugin-removed':
      return [migration.plugin];
    case 'preset-removed':
      return [migration.preset];
    case 'preset-renamed':
    case 'service-renamed':
      return [migration.from];
    case 'key-renamed':
    case 'key-removed':
      return [`${migration.plugin} ${migration.key}`];
    case 'tools-changed':
      return migration.from.map((tool) => `${migration.plugin} ${tool}`);
    case 'variable-removed':
      return [migration.variable];
    default:
      return [];
  }
}

/** The removals that no entry of `data/migrations.json` covers with a `since` in the right range. */
export function findUnreviewed(
  removals: readonly Removal[],
  migrations: readonly Migration[],
  internal: readonly InternalRemovals[],
): Removal[] {
  const reviews = [...migrations.map((item) => ({ since: item.since, names: listRemovedNames(item) })), ...internal];
  return removals.filter(
    ({ name, after, by }) =>
      !reviews.some(({ since, names }) => names.includes(name) && isOlder(after, since) && !isOlder(by, since)),
  );
}
