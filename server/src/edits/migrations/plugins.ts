import { t } from '@vscode/l10n';
import { own } from '../../base/collections';
import type { Setup } from '../../model/home/setup';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { shortName } from '../../release/catalog';
import { followRenames, type Migration, type MigrationOf } from '../../release/migrations';
import { get, pairsOf, type Node } from '../../yaml/nodes';
import { at, type Draft } from '../draft';
import type { MigrationIssue } from './issue';

/** What became of a row's plugin. `migrations` are those that name it. */
export function findPluginIssue(
  migrations: readonly Migration[],
  instance: Instance,
  mount: Mount,
  setup: Setup,
): MigrationIssue | undefined {
  const split = migrations.find((migration) => migration.kind === 'plugin-split');
  const splitIssue = split && describeSplit(split, migrations, instance, setup);
  if (splitIssue || instance.plugin) return splitIssue;
  const name = followRenames(setup.release.migrations, 'plugin', instance.row.name ?? '');
  const rename = migrations.find((migration) => migration.kind === 'plugin-renamed');
  if (rename && own(setup.catalog.plugins, name)) return describeRename(rename, name, instance, mount, setup);
  const removal = setup.release.migrations.find(
    (migration): migration is MigrationOf<'plugin-removed'> =>
      migration.kind === 'plugin-removed' && migration.plugin === name,
  );
  return removal && describeRemoval(removal, instance, split);
}

function describeRename(
  migration: MigrationOf<'plugin-renamed'>,
  to: string,
  { row }: Instance,
  mount: Mount,
  { release }: Setup,
): MigrationIssue {
  const name = row.get('name') as Node;
  const id = row.id === migration.rowId?.[0] && row.id && followRenames(release.migrations, 'row', row.id);
  const apply = (draft: Draft): void => {
    draft.set(at(name), to);
    if (id && !mount.instances.some((other) => other.row.id === id)) draft.set(at(row.node, 'id'), id);
  };
  return {
    migration,
    at: name,
    impact: 'fails',
    message: t('DSH {0} replaced {1} with {2}.', migration.since, shortName(migration.plugin), shortName(to)),
    fix: { title: t('Change to {0}', shortName(to)), apply },
  };
}

function describeRemoval(
  migration: MigrationOf<'plugin-removed'>,
  { row, enabled }: Instance,
  split: MigrationOf<'plugin-split'> | undefined,
): MigrationIssue {
  const { since, mergedInto, isPublished } = migration;
  const name = shortName(row.name ?? '');
  let message = t('DSH {0} removed {1}.', since, name);
  if (mergedInto)
    message = t('DSH {0} removed {1}, whose job {2} now does. Remove the row.', since, name, shortName(mergedInto));
  else if (isPublished)
    message = t('From {0}, DSH does not come with {1}. Add it to the profile, or remove the row.', since, name);
  else if (split)
    message = t(
      'DSH {0} removed {1}. Set "{2}" to one of {3} to convert it.',
      since,
      name,
      split.key,
      Object.keys(split.by).join(', '),
    );
  const isAlwaysOff = row.lineage.some((owner) => owner.get('disabled')?.value === true);
  return {
    migration,
    at: row.head,
    message,
    impact: enabled === false ? 'still-works' : 'fails',
    fix: {
      title: t('Remove the row'),
      isGuess: !mergedInto && (!isAlwaysOff || !!isPublished),
      apply: (draft) => draft.remove(at(row.node)),
    },
  };
}

function describeSplit(
  migration: MigrationOf<'plugin-split'>,
  migrations: readonly Migration[],
  { row, plugin }: Instance,
  { release, catalog }: Setup,
): MigrationIssue | undefined {
  const node = get(row.get('config'), migration.key);
  // While the plugin exists, a renamed value is an issue of its own.
  const value = (plugin ? [] : migrations).reduce(
    (current, other) => (other.kind === 'choice-changed' && other.from === current && other.to) || current,
    String(node?.value),
  );
  const to = followRenames(release.migrations, 'plugin', own(migration.by, value) ?? '');
  if (!node || !own(catalog.plugins, to)) return undefined;
  const apply = (draft: Draft): void => {
    draft.set(at(row.get('name') as Node), to);
    draft.remove(at(pairsOf(node.parent).length === 1 ? (node.parent as Node) : node));
  };
  const names = [migration.since, shortName(migration.plugin), shortName(to)];
  return {
    migration,
    at: row.head,
    message: plugin
      ? t('DSH {0} deprecated {1} in favour of {2}.', ...names)
      : t('DSH {0} replaced {1} with {2}.', ...names),
    impact: plugin ? 'still-works' : 'fails',
    fix: { title: t('Change to {0}', shortName(to)), apply },
  };
}
