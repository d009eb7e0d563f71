import { isDeepStrictEqual } from 'node:util';
import { own, unique } from '../../server/src/base/collections';
import { getRegistrationKey } from '../../server/src/probe/infer-registrations';
import type { Catalog, Plugin, Registration } from '../../server/src/release/catalog';
import { listMigrations, type Migration } from '../../server/src/release/migrations';
import { isOlder } from '../../server/src/release/versions';
import { union, type Schema } from '../../server/src/schema/schema';

export interface Neighbour {
  readonly version: string;
  readonly catalog: Catalog;
}

/** Picks the older or the newer value for a name that a migration dates. Undefined if none does. */
type SideSelector = (name: string) => 0 | 1 | undefined;

const UNKNOWN_PLUGIN: Plugin = { inject: [], registers: [], open: true, approximate: true };

/**
 * The plugins of a release that was not run, from the releases that were run before and after it. Where those differ
 * and no migration dates the difference, the result accepts what either accepts, so it causes no false error.
 */
export function interpolatePlugins(
  version: string,
  modules: readonly string[],
  [older, newer]: readonly [Neighbour, Neighbour],
): Record<string, Plugin> {
  const migrations = listMigrations(newer.version, older.version);
  const plugins: Record<string, Plugin> = {};
  for (const name of modules) {
    const [before, after] = [older, newer].map(({ catalog }) => own(catalog.plugins, name));
    const selectSide: SideSelector = (subject) => {
      const migration = migrations.find((item) => listSubjects(item, name).includes(subject));
      return migration && (isOlder(version, migration.since) ? 0 : 1);
    };
    const isLibrary = [older, newer].some(({ catalog }) => catalog.libraries.includes(name));
    const plugin = before && after ? mergePlugins(before, after, selectSide) : (before ?? after);
    if (plugin || !isLibrary) plugins[name] = plugin ?? UNKNOWN_PLUGIN;
  }
  return plugins;
}

/** The keys of `plugin`, and the registrations, whose change `migration` dates. */
function listSubjects(migration: Migration, plugin: string): unknown[] {
  if ('plugin' in migration && migration.plugin !== plugin) return [];
  const { key, to, from, variable, companion } = migration as Record<string, unknown>;
  if (migration.kind === 'key-gated') return [];
  return (migration.kind === 'choice-changed' ? [key] : [key, to, from, variable, companion]).flat();
}

function mergePlugins(before: Plugin, after: Plugin, selectSide: SideSelector): Plugin {
  const sides = [before, after] as const;
  const inject = unique([...before.inject, ...after.inject]).filter((service) =>
    sides.every((side, index) => side.inject.includes(service) || selectSide(service) === 1 - index),
  );
  const registers = unique(sides.flatMap((side) => side.registers.map(getRegistrationKey))).flatMap((key) => {
    const found = sides.map((side) => side.registers.find((item) => getRegistrationKey(item) === key));
    const latest = found.findLast(Boolean) as Registration;
    const side = selectSide(latest.name);
    if (side !== undefined) return found[side] ?? [];
    return found.every(Boolean) ? latest : { ...latest, conditional: true };
  });
  const constraints = Object.entries(after.constraints ?? {}).filter(([key, constraint]) =>
    isDeepStrictEqual(before.constraints?.[key], constraint),
  );
  return {
    ...after,
    config:
      before.config && after.config
        ? mergeSchemas(before.config, after.config, selectSide)
        : relaxSchema(after.config ?? before.config),
    inject,
    registers,
    open: before.open || after.open || undefined,
    clashesWithHost: (before.clashesWithHost && after.clashesWithHost) || undefined,
    constraints: constraints.length > 0 ? Object.fromEntries(constraints) : undefined,
  };
}

/** The schema of something that may not exist yet, or any longer. */
function relaxSchema(schema: Schema | undefined): Schema | undefined {
  const keys = schema?.keys && Object.entries(schema.keys).map(([name, key]) => [name, relaxSchema(key)]);
  return schema && { ...schema, required: undefined, keys: keys && Object.fromEntries(keys) };
}

function mergeSchemas(before: Schema, after: Schema, selectSide: SideSelector): Schema {
  const required = (before.required && after.required) || undefined;
  const omitPresence = (schema: Schema): Schema => ({ ...schema, required: undefined, default: undefined });
  if (isDeepStrictEqual(omitPresence(before), omitPresence(after))) return { ...after, required };
  if (before.type === after.type && before.inner && after.inner && before.min === after.min)
    return { ...after, required, inner: mergeSchemas(before.inner, after.inner, selectSide) };
  if (before.options?.length === after.options?.length && after.options?.every(({ keys }) => keys)) {
    const options = after.options.map((option, index) =>
      mergeSchemas(before.options?.[index] ?? option, option, selectSide),
    );
    return { ...after, required, options };
  }
  if (!before.keys || !after.keys)
    return union([before, after].map(omitPresence), { required, default: after.default });

  const keys = unique([...Object.keys(after.keys), ...Object.keys(before.keys)]).flatMap((name) => {
    const found = [before, after].map((side) => own(side.keys, name));
    const side = selectSide(name);
    const merged =
      found[0] && found[1] ? mergeSchemas(found[0], found[1], selectSide) : relaxSchema(found[1] ?? found[0]);
    const key = side === undefined ? merged : found[side];
    return key ? [[name, key]] : [];
  });
  const refusedKeys = after.refusedKeys?.filter((name) => before.refusedKeys?.includes(name) || selectSide(name) === 1);
  return {
    ...after,
    required,
    keys: Object.fromEntries(keys),
    refusedKeys: refusedKeys?.[0] ? refusedKeys : undefined,
  };
}
