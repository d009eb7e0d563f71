import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isRecord, mapValues } from '../../server/src/base/collections';
import { patchFilesOf } from '../../server/src/model/code/packages';
import { PLATFORMS, scriptScope, type Platform } from '../../server/src/model/code/script-scope';
import type { Files } from '../../server/src/model/files';
import { passes } from '../../server/src/model/rows/instance';
import type { InstalledLayout } from '../../server/src/probe/read-layout';
import type { Catalog, Plugin } from '../../server/src/release/catalog';
import { getFeatures } from '../../server/src/release/features';
import type { Outlines } from '../../server/src/release/snapshot';
import type { Schema } from '../../server/src/schema/schema';
import { isJs, js, type JsExpression } from '../../server/src/yaml/dialect';

// Snapshots hold names, types and defaults. DSH's prose and code are not ours to publish.

const isProse = (value: unknown): value is string =>
  typeof value === 'string' && (value.split(' ').length > 3 || /\p{Script=Han}/u.test(value));

/** An expression whose value is unknown, and that changes when `text` does. */
const withhold = (text: string): JsExpression =>
  js(`ctx.withheld('${createHash('sha256').update(text).digest('hex').slice(0, 8)}')`);

export function createOutlines(files: Files, { packages, presets }: InstalledLayout, version: string): Outlines {
  const outline = (value: unknown): unknown => {
    if (isProse(value) || isJs(value)) return withhold(isJs(value) ? value.__jsExpr : value);
    if (Array.isArray(value)) return value.map(outline);
    if (!isRecord(value)) return value;
    return mapValues(value, (item, key) =>
      key === 'disabled' && isJs(item) ? outlineGate(item, version) : outline(item),
    );
  };
  const bundles = packages.flatMap((bundle) => {
    const entries = patchFilesOf(bundle).flatMap((path) => files.read(path)?.yaml.root?.value ?? []);
    return entries.length > 0 ? [[bundle.manifest.name, outline(entries)]] : [];
  });
  const directories = getFeatures(version).declaredPresets ? [] : [...presets];
  return {
    bundles: Object.fromEntries(bundles),
    presets: Object.fromEntries(directories.map(([id, rows]) => [id, rows.map(({ node }) => outline(node.value))])),
  };
}

/** The value of a gate on each platform, or in DSH Desktop's profile, if that is all it depends on. */
function outlineGate(gate: JsExpression, version: string): unknown {
  const evaluate = (platform: Platform, profile: string): boolean | undefined =>
    passes(
      gate,
      scriptScope({
        platform,
        profile,
        version,
        baseDirectory: '/',
        dshHome: '/',
        userHome: '/',
        resolvePackageFile: () => undefined,
      }),
    );
  const [results = [], onDesktop = []] = ['web', 'desktop'].map((profile) =>
    PLATFORMS.map((platform) => evaluate(platform, profile)),
  );
  if (results.every((result) => result === false) && onDesktop.every(Boolean))
    return js("ctx.get('profileContext').name !== 'desktop'");
  if (results.includes(undefined) || !isDeepStrictEqual(results, onDesktop)) return withhold(gate.__jsExpr);
  const [enabled, disabled] = [true, false].map((value) => PLATFORMS.filter((_, index) => results[index] === value));
  if (!enabled?.[0] || !disabled?.[0]) return !enabled?.[0];
  return js(disabled.length === 1 ? `process.platform === '${disabled[0]}'` : `process.platform !== '${enabled[0]}'`);
}

/** `value` without the strings in it that are prose or code. */
function omitProse(value: unknown): unknown {
  if (isProse(value) || isJs(value)) return undefined;
  if (Array.isArray(value)) return value.map(omitProse).filter((item) => item !== undefined);
  return isRecord(value) ? mapValues(value, omitProse) : value;
}

function outlineSchema(schema: Schema): Schema {
  return {
    ...schema,
    doc: undefined,
    default: omitProse(schema.default),
    inner: schema.inner && outlineSchema(schema.inner),
    keys: schema.keys && mapValues(schema.keys, outlineSchema),
    options: schema.options?.map(outlineSchema),
  };
}

export function outlinePlugin(plugin: Plugin): Plugin {
  return {
    ...plugin,
    description: undefined,
    samples: undefined,
    inertKeys: undefined,
    config: plugin.config && outlineSchema(plugin.config),
    example: omitProse(plugin.example) as Plugin['example'],
    registers: plugin.registers.map((item) => ({ ...item, text: item.text === '' ? '' : undefined })),
  };
}

export function outlineCatalog({ plugins, libraries, settings, launcherServices }: Catalog): Catalog {
  const sections = Object.entries(settings).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    plugins: mapValues(plugins, outlinePlugin),
    libraries,
    settings: mapValues(Object.fromEntries(sections), (section) => ({
      ...section,
      schema: outlineSchema(section.schema),
    })),
    launcherServices: launcherServices.toSorted(),
  };
}
