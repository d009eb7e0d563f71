import { t } from '@vscode/l10n';
import { own } from '../../base/collections';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { shortName } from '../../release/catalog';
import { followRenames, type Migration, type MigrationOf } from '../../release/migrations';
import type { Release } from '../../release/release';
import { choicesOf, keysOf } from '../../schema/schema';
import { get, pairOf, type Node, type Pair } from '../../yaml/nodes';
import { at, type Draft } from '../draft';
import { createRenameIssue, type MigrationIssue } from './issue';

/** How `migration` affects the config of a row whose plugin it names. */
export function findKeyIssue(
  migration: Migration,
  { row, plugin }: Instance,
  mount: Mount,
  release: Release,
): MigrationIssue | undefined {
  const config = row.get('config');
  const pair = plugin && 'key' in migration ? pairOf(config, migration.key) : undefined;
  if (!pair) return undefined;
  const keys = keysOf(plugin?.config);
  const schema = own(keys, pair.name);
  switch (migration.kind) {
    case 'key-renamed': {
      const successor = !schema && !get(config, migration.to) && own(keys, migration.to);
      return successor ? describeRename(migration, pair, !!successor.required, mount) : undefined;
    }
    case 'key-removed':
      return schema ? undefined : describeRemoval(migration, pair, release);
    case 'key-gated':
      return own(keys, migration.flag) && !get(config, migration.flag) ? describeGate(migration, pair) : undefined;
    case 'choice-changed':
      return schema && pair.value.value === migration.from
        ? describeChoice(migration, pair.value, choicesOf(schema))
        : undefined;
    default:
      return undefined;
  }
}

function describeRename(
  migration: MigrationOf<'key-renamed'>,
  { key, value }: Pair,
  isRequired: boolean,
  mount: Mount,
): MigrationIssue {
  const { companion, to, since } = migration;
  const apply = (draft: Draft): void => {
    draft.renameKey(at(value), to);
    const hasCompanion = companion && mount.instances.some(({ row }) => get(row.get('config'), companion));
    if (companion && !hasCompanion && value.value === true) draft.set(at(value.parent as Node, companion), true, [to]);
  };
  return {
    migration,
    at: key,
    message: t('DSH {0} renamed "{1}" to "{2}".', since, migration.key, to),
    impact: isRequired ? 'fails' : 'is-lost',
    fix: { title: t('Rename to "{0}"', to), apply },
  };
}

function describeRemoval(
  migration: MigrationOf<'key-removed'>,
  { name, key, value }: Pair,
  release: Release,
): MigrationIssue {
  const { since, fails, successor } = migration;
  const issue = { migration, at: key, impact: fails ? 'fails' : 'is-lost' } as const;
  if (successor) {
    const message = t(
      'DSH {0} dropped "{1}" for {2}, which works differently. Carry the setting over by hand.',
      since,
      name,
      shortName(followRenames(release.migrations, 'plugin', successor)),
    );
    return { ...issue, message };
  }
  const fix = { title: t('Remove "{0}"', name), apply: (draft: Draft) => draft.remove(at(value)) };
  return { ...issue, fix, message: t('DSH {0} no longer reads "{1}".', since, name) };
}

function describeGate(migration: MigrationOf<'key-gated'>, { name, key, value }: Pair): MigrationIssue {
  const { since, flag } = migration;
  return {
    migration,
    at: key,
    impact: 'is-lost',
    message: t('From DSH {0}, "{1}" needs "{2}: true".', since, name, flag),
    fix: {
      title: t('Add {0}', `${flag}: true`),
      apply: (draft) => draft.set(at(value.parent as Node, flag), true, [name]),
    },
  };
}

function describeChoice(
  migration: MigrationOf<'choice-changed'>,
  node: Node,
  choices: readonly unknown[],
): MigrationIssue | undefined {
  const { since, from, to } = migration;
  if (choices.includes(from)) return undefined;
  if (to && choices.includes(to)) return createRenameIssue(migration, node, to, 'fails');
  const message = t('DSH {0} dropped "{1}". Choose one of: {2}.', since, from, choices.join(', '));
  return { migration, at: node, impact: 'fails', message };
}
