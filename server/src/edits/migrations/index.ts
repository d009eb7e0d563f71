import { NONE } from '../../base/collections';
import { derived } from '../../base/memo';
import { Home } from '../../model/home/home';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import type { Release } from '../../release/release';
import { findKeyIssue } from './config-keys';
import type { MigrationIssue } from './issue';
import { findPluginIssue } from './plugins';
import { findReferenceIssues } from './references';

// The one interpreter of `data/migrations.json`. Diagnostics, fixes and `migrate` all use it.

export { findEntryIssues } from './entries';
export type { MigrationIssue } from './issue';

/** Migrations of a name that any row can refer to have the empty key. */
const groupByPlugin = derived(({ migrations }: Release) =>
  Map.groupBy(migrations, (migration) =>
    'plugin' in migration && migration.kind !== 'tools-changed' ? migration.plugin : '',
  ),
);

/** The migrations say what changed, but the catalog decides: an installation may lack a change, or have undone it. */
export function findRowIssues(instance: Instance, mount: Mount, home: Home): MigrationIssue[] {
  const { setup } = home;
  const groups = groupByPlugin(setup.release);
  const migrations = (instance.row.name && groups.get(instance.row.name)) || NONE;
  return [
    ...(migrations.length > 0 ? [findPluginIssue(migrations, instance, mount, setup) ?? []].flat() : NONE),
    ...migrations.flatMap((migration) => findKeyIssue(migration, instance, mount, setup.release) ?? []),
    ...findReferenceIssues(groups.get('') ?? NONE, instance, mount, home),
  ];
}
