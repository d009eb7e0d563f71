import migrationsJson from '../../../data/migrations.json';
import { unique } from '../base/collections';
import { isOlder } from './versions';

/** One reviewed change to the names or values that users write. */
export type Migration = {
  /** The first release that has the change. */
  readonly since: string;
  /** A path in `deepseek-ai/deepseek-harness` that shows the change at that release. */
  readonly source: string;
} & (
  | { readonly kind: 'preset-renamed'; readonly from: string; readonly to: string }
  /** The id `preset` now opens `alias`, unless a row declares it. */
  | { readonly kind: 'preset-removed'; readonly preset: string; readonly alias: string }
  /** `rowId` is the id that DSH's own files give the row, before and after. */
  | {
      readonly kind: 'plugin-renamed';
      readonly plugin: string;
      readonly to: string;
      readonly rowId?: readonly [string, string];
    }
  /** With `mergedInto`, that plugin does its job, so deleting the row loses nothing. With `isPublished`, a profile can install it. */
  | {
      readonly kind: 'plugin-removed';
      readonly plugin: string;
      readonly mergedInto?: string;
      readonly isPublished?: true;
    }
  /** `by` maps each value of `key` to the plugin that replaces it. The old plugin may still work. */
  | {
      readonly kind: 'plugin-split';
      readonly plugin: string;
      readonly key: string;
      readonly by: Readonly<Record<string, string>>;
    }
  /** The host row `row` loads `to` instead of `from`. */
  | { readonly kind: 'row-plugin-changed'; readonly row: string; readonly from: string; readonly to: string }
  /** The host no longer runs `plugin` for every preset, so a preset that has `beside` needs a row of its own. */
  | { readonly kind: 'row-needed'; readonly plugin: string; readonly beside: string }
  /** `companion` is a key that one row of the preset must set as well. */
  | {
      readonly kind: 'key-renamed';
      readonly plugin: string;
      readonly key: string;
      readonly to: string;
      readonly companion?: string;
    }
  /** With a `successor`, the author must translate the value. */
  | {
      readonly kind: 'key-removed';
      readonly plugin: string;
      readonly key: string;
      readonly fails?: true;
      readonly successor?: string;
    }
  /** `key` has no effect unless `flag` is true. */
  | { readonly kind: 'key-gated'; readonly plugin: string; readonly key: string; readonly flag: string }
  /** Without `to`, the author must choose among the remaining values. */
  | {
      readonly kind: 'choice-changed';
      readonly plugin: string;
      readonly key: string;
      readonly from: string;
      readonly to?: string;
    }
  | { readonly kind: 'default-changed'; readonly plugin: string; readonly key: string; readonly was: unknown }
  | { readonly kind: 'variable-removed'; readonly variable: string }
  | { readonly kind: 'service-renamed'; readonly from: string; readonly to: string }
  /** The tools `from` became the tool `to`, or were removed and left their job to the plugin `successor`. */
  | {
      readonly kind: 'tools-changed';
      readonly plugin: string;
      readonly from: readonly string[];
      readonly to?: string;
      readonly successor?: string;
    }
  | { readonly kind: 'section-renamed'; readonly from: string; readonly to: readonly string[] }
);

export type MigrationOf<Kind extends Migration['kind']> = Extract<Migration, { kind: Kind }>;

/** Oldest first. */
export const MIGRATIONS = migrationsJson.migrations as unknown as readonly Migration[];
const VERSIONS = unique(MIGRATIONS.map(({ since }) => since));

/** The migrations that `version` has and `baseVersion` lacks, oldest first. */
export function listMigrations(version: string, baseVersion = '0.0.0'): Migration[] {
  const included = VERSIONS.filter((since) => isOlder(baseVersion, since) && !isOlder(version, since));
  return MIGRATIONS.filter(({ since }) => included.includes(since));
}

function getRename(migration: Migration, subject: Renameable): readonly [from: string, to: string] | undefined {
  if (migration.kind === 'plugin-renamed')
    return subject === 'plugin' ? [migration.plugin, migration.to] : subject === 'row' ? migration.rowId : undefined;
  return migration.kind === `${subject}-renamed` && 'from' in migration
    ? [String(migration.from), String(migration.to)]
    : undefined;
}

type Renameable = 'plugin' | 'row' | 'preset' | 'service';

/** The name that a plugin, host row, built-in preset or service has after every rename in `migrations`. */
export function followRenames(migrations: readonly Migration[], subject: Renameable, name: string): string {
  return migrations.reduce((current, migration) => {
    const [from, to] = getRename(migration, subject) ?? [];
    return from === current && to ? to : current;
  }, name);
}
