import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { own } from '../../base/collections';
import type { Instance } from '../../model/rows/instance';
import { shortName } from '../../release/catalog';
import { findLaterAddition } from '../../release/history';
import { MIGRATIONS, followRenames } from '../../release/migrations';
import { isOlder } from '../../release/versions';
import { choicesOf, keysOf, ANY } from '../../schema/schema';
import { get, pairOf, spanOf, stringOf, type Node, type Pair, type Span, pairsOf } from '../../yaml/nodes';
import { changeTo, renameKey, say } from '../fixes';
import type { Report, Rule, TreeCheck } from '../rule';

const migrationsByPlugin = Map.groupBy(MIGRATIONS, (migration) => ('plugin' in migration ? migration.plugin : ''));

const words = (value: unknown): unknown =>
  typeof value === 'string' ? value.split(/\s+/).filter(Boolean).join(' ') : value;

export const otherRelease: Rule = {
  code: 'other-release',
  about:
    'A key, value or package that only a later release knows. Writing both spellings, such as `text` beside `prefix`, serves both releases; that is reported only when the two differ.',
  isLocal: true,
  start(instance, check) {
    for (const report of instance.plugin ? describeConfig(instance, check) : describePlugin(instance, check))
      check.report(report);
  },
};

const describeNeed = (name: string, since: string, { home }: TreeCheck): string =>
  t('"{0}" needs DSH {1} or later, and this is {2}.', name, since, home.setup.release.version);

function* describePlugin({ row, enabled }: Instance, check: TreeCheck): Iterable<Report> {
  const { release, catalog } = check.home.setup;
  const name = row.name ?? '';
  const since = findLaterAddition('plugin', name, release.version);
  if (!since) return;
  // A gate that cannot be read is there to keep the row from older releases.
  if (enabled === undefined) return yield silently(row.head);
  const later = MIGRATIONS.filter((migration) => !release.migrations.includes(migration));
  const predecessor = later
    .flatMap((migration) => (migration.kind === 'plugin-renamed' ? migration.plugin : []))
    .find(
      (plugin) =>
        own(catalog.plugins, plugin) &&
        followRenames(
          later.filter((item) => !isOlder(since, item.since)),
          'plugin',
          plugin,
        ) === name,
    );
  const fix = !!predecessor && changeTo(row.get('name') as Node, predecessor, shortName(predecessor));
  yield { at: row.head, severity: 'warning', message: describeNeed(shortName(name), since, check), fixes: [fix] };
}

function* describeConfig({ row, plugin }: Instance, check: TreeCheck): Iterable<Report> {
  const { release } = check.home.setup;
  const config = row.pair('config');
  if (!config || !row.name) return;
  const keys = keysOf(plugin?.config);
  const renamedKeys = new Set<string>();
  for (const migration of migrationsByPlugin.get(row.name) ?? []) {
    if (migration.kind === 'key-renamed') {
      const [old, renamed] = [migration.key, migration.to].map((key) => pairOf(config.value, key));
      renamedKeys.add(migration.to);
      if (old && renamed) yield compareTwins(old, renamed, own(keys, migration.to) ? old : renamed);
      else if (renamed && !own(keys, migration.to))
        yield {
          at: renamed.key,
          severity: 'warning',
          explains: { within: spanOf(config), rules: ['config-missing-key'] },
          message: say(
            describeNeed(migration.to, migration.since, check),
            keys[migration.key]?.required && check.failure,
          ),
          fixes: [!!own(keys, migration.key) && renameKey(renamed, migration.key)],
        };
    } else if (migration.kind === 'choice-changed' && migration.to && !release.migrations.includes(migration)) {
      const value = get(config.value, migration.key);
      if (value?.value === migration.to && !choicesOf(own(keys, migration.key) ?? ANY).includes(migration.to)) {
        const message = say(describeNeed(migration.to, migration.since, check), check.failure);
        yield { at: value, severity: 'warning', message, fixes: [changeTo(value, migration.from)] };
      }
    }
  }
  for (const { name, key } of pairsOf(config.value)) {
    const since =
      !own(keys, name) && !renamedKeys.has(name) && findLaterAddition('key', `${row.name} ${name}`, release.version);
    if (!since) continue;
    const isServed = name === 'suffix' && get(config.value, 'prefix') && get(config.value, 'text');
    const message = say(
      t('DSH {0} has the option "{1}", but {2} does not.', since, name, release.version),
      t('As it is, the setting is lost.'),
    );
    yield isServed ? silently(key) : { at: key, severity: 'warning', message };
  }
}

/** Accounts for a name, so that no later rule calls it unknown. */
const silently = (at: Span): Report => ({ at, severity: 'hint', message: '', isFinal: true });

function compareTwins(old: Pair, renamed: Pair, unread: Pair): Report {
  const suffix = stringOf(get(renamed.value.parent, 'suffix'));
  const spellings = [renamed.value.value, ...(suffix ? [`${stringOf(renamed.value)} ${suffix}`] : [])];
  if (spellings.some((value) => isDeepStrictEqual(words(value), words(old.value.value)))) return silently(unread.key);
  return {
    at: unread.key,
    severity: 'warning',
    message: t(
      '"{0}" and "{1}" differ, so the preset behaves differently on other releases. This one ignores "{2}".',
      old.name,
      renamed.name,
      unread.name,
    ),
    related: [{ at: (unread === old ? renamed : old).key, message: t('The key that this release reads') }],
  };
}
