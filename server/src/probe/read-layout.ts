import { join } from 'node:path';
import { parseExpressionAt, type AnyNode } from 'acorn';
import { isRecord, mapValues } from '../base/collections';
import { nameOf } from '../model/code/module-shape';
import { entryFile, findPackage, packageAt, patchFilesOf, stringsOf, type Package } from '../model/code/packages';
import type { Files } from '../model/files';
import { COMPOSITION_FILE } from '../model/home/preset';
import type { Installation } from '../model/home/setup';
import { Composition } from '../model/rows/composition';
import { flatten, rowsIn, type Row } from '../model/rows/row';
import { isOfficial } from '../release/catalog';
import { getFeatures } from '../release/features';
import { ROLES } from '../release/roles';
import type { Layout } from '../release/snapshot';
import { get, stringOf } from '../yaml/nodes';
import { CONSTANT_OWNERS, CONSTANTS, NON_ROW_EXPORT } from './adapters/packages';
import type { ImportTarget } from './messages';

/** What an installation shows without running any of its code. */
export interface InstalledLayout {
  readonly layout: Layout;
  readonly packages: readonly Package[];
  /** The host rows of the `web` profile. */
  readonly hostRows: readonly Row[];
  /** The rows of each built-in preset. */
  readonly presets: ReadonlyMap<string, readonly Row[]>;
}

export function readLayout(files: Files, installation: Installation): InstalledLayout {
  const packages = listInstalledPackages(files, installation.directory);
  const owners = packages.filter(({ manifest }) => CONSTANT_OWNERS.includes(manifest.name ?? ''));
  const readConstant = (name: string): unknown => findConstant(files, owners, name);
  const templates = readConstant(CONSTANTS.profileTemplates);
  const profiles = mapValues(isRecord(templates) ? templates : {}, (template) =>
    stringsOf(isRecord(template) ? template.bundles : template),
  );
  const layers = (profiles.web ?? [])
    .flatMap((name) => packages.filter(({ manifest }) => manifest.name === name).flatMap(patchFilesOf))
    .flatMap((path) => files.read(path) ?? [])
    .map((file) => ({ file, origin: 'shipped' as const, label: '' }));
  const hostRows = flatten(new Composition(layers, getFeatures(installation.version)).rows);
  const presets = readPresets(files, installation, hostRows);
  const requiredRows = readConstant(CONSTANTS.requiredRows);
  return {
    layout: {
      nodeRange: packageAt(files, installation.directory)?.manifest.engines?.node,
      modules: packages.flatMap(listImportTargets).map(({ specifier }) => specifier),
      profiles,
      requiredRows: requiredRows === undefined ? undefined : stringsOf(requiredRows),
      retiredBundles: stringsOf(readConstant(CONSTANTS.retiredBundles)),
      presetIds: [...presets.keys()],
    },
    packages,
    hostRows,
    presets,
  };
}

/** The official packages in the dependency closure of the `dsh` package, sorted by name. */
function listInstalledPackages(files: Files, directory: string): Package[] {
  const found = new Map<string, Package>();
  const queue = [packageAt(files, directory) ?? []].flat();
  for (const { manifest, directory: from } of queue) {
    const { dependencies, peerDependencies, optionalDependencies } = manifest;
    for (const name of Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies })) {
      const dependency = isOfficial(name) && !found.has(name) && findPackage(files, from, name);
      // Packages with an `os` hold one platform's binaries.
      if (!dependency || dependency.manifest.os) continue;
      found.set(name, dependency);
      queue.push(dependency);
    }
  }
  return [...found].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, dependency]) => dependency);
}

/** The modules of `owner` that a row could name. */
export function listImportTargets(owner: Package): ImportTarget[] {
  const { name = '', exports } = owner.manifest;
  const subpaths = Object.keys(isRecord(exports) ? exports : {}).filter(
    (key) => key.startsWith('./') && !NON_ROW_EXPORT.test(key),
  );
  return [name, ...subpaths.map((subpath) => name + subpath.slice(1))].flatMap((specifier) => {
    const file = entryFile(owner, specifier);
    return file && /\.[cm]?[jt]s$/.test(file) ? [{ specifier, file, packageDirectory: owner.directory }] : [];
  });
}

function readPresets(files: Files, { presetRoot }: Installation, hostRows: readonly Row[]): Map<string, Row[]> {
  if (presetRoot) {
    const ids = files.list(presetRoot).flatMap(({ name, kind }) => (kind === 'directory' ? name : []));
    return new Map(ids.map((id) => [id, rowsIn(files.read(join(presetRoot, id, COMPOSITION_FILE))?.yaml.root)]));
  }
  const configs = hostRows.filter(({ name }) => name === ROLES.declaration).map((row) => row.get('config'));
  return new Map(configs.map((config) => [stringOf(get(config, 'id')) ?? '', rowsIn(get(config, 'plugins'))]));
}

/** The literal that initializes the constant `name` in the built code or the source of one of `owners`. */
function findConstant(files: Files, owners: readonly Package[], name: string): unknown {
  const declaration = new RegExp(String.raw`\bconst ${name}\b[^=]*= (?:new Set(?:<\w+>)?\()?(?=[[{])`);
  for (const directory of owners.flatMap((owner) => ['lib', 'src'].map((child) => join(owner.directory, child)))) {
    for (const entry of files.list(directory).filter((item) => /\.[jt]s$/.test(item.name))) {
      const text = files.read(join(directory, entry.name))?.text ?? '';
      const match = declaration.exec(text);
      if (match) return readLiteral(parseExpressionAt(text, match.index + match[0].length, { ecmaVersion: 'latest' }));
    }
  }
  return undefined;
}

function readLiteral(node: AnyNode | null): unknown {
  if (node?.type === 'ArrayExpression') return node.elements.map(readLiteral);
  if (node?.type !== 'ObjectExpression') return node?.type === 'Literal' ? node.value : undefined;
  return Object.fromEntries(
    node.properties.flatMap((item) => (item.type === 'Property' ? [[nameOf(item.key), readLiteral(item.value)]] : [])),
  );
}
