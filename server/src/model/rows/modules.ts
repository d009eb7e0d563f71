import { isBuiltin } from 'node:module';
import { isAbsolute, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { own } from '../../base/collections';
import type { Catalog, Plugin } from '../../release/catalog';
import type { Features } from '../../release/features';
import { resolveCordisAlias } from '../../release/roles';
import { entryFile, packageNameOf, type Package } from '../code/packages';
import { OPAQUE, scanPlugin, type PluginScan } from '../code/scan-plugin';
import type { Files } from '../files';
import { isGroupName } from './row';

/** What a row's `name` leads to. */
export interface Module {
  readonly kind: 'group' | 'package' | 'file' | 'library' | 'missing-package' | 'missing-export' | 'missing-file';
  /** Absent for a group, and for a module that DSH cannot start unless it is a companion. */
  readonly plugin?: Plugin;
  /** For a file: where it is, or should be. */
  readonly path?: string;
  readonly scan?: PluginScan;
}

export interface ModuleSources {
  readonly files: Files;
  readonly catalog: Catalog;
  readonly features: Features;
  findPackage(name: string): Package | undefined;
}

const NOT_CODE = /\.(?![cm]?[jt]s$|node$|wasm$)\w+$/;

export const isFileSpecifier = (specifier: string): boolean =>
  specifier.startsWith('.') || specifier.startsWith('file:') || isAbsolute(specifier);

/** The file that a relative, absolute or `file:` specifier names. A query, such as `?v=2`, is no part of it. */
export function fileOf(specifier: string, baseDirectory: string): string | undefined {
  try {
    return isAbsolute(specifier) ? specifier : fileURLToPath(new URL(specifier, pathToFileURL(baseDirectory + sep)));
  } catch {
    return undefined;
  }
}

export function resolveModule(name: string, baseDirectory: string, sources: ModuleSources): Module {
  const { files, catalog, features } = sources;
  const specifier = features.cordisAliases ? resolveCordisAlias(name) : name;
  if (isGroupName(specifier)) return { kind: 'group' };
  const plugin =
    specifier === 'cordis:include' || specifier.startsWith('data:') ? OPAQUE : own(catalog.plugins, specifier);
  if (plugin?.isCompanion && !sources.findPackage(packageNameOf(specifier))) return { kind: 'missing-package', plugin };
  if (plugin) return { kind: 'package', plugin };
  if (catalog.libraries.includes(specifier) || isBuiltin(specifier)) return { kind: 'library' };

  if (isFileSpecifier(specifier)) {
    const path = fileOf(specifier, baseDirectory);
    const isFile = !!path && files.kind(path) === 'file';
    if (isFile && NOT_CODE.test(path)) return { kind: 'library', path };
    const file = isFile ? files.read(path) : undefined;
    if (!file) return { kind: 'missing-file', path };
    const scan = scanPlugin(file);
    return scan.isPlugin ? { kind: 'file', path, scan, plugin: scan.plugin } : { kind: 'library', path };
  }
  const found = sources.findPackage(packageNameOf(specifier));
  if (!found) return { kind: 'missing-package' };
  const path = entryFile(found, specifier);
  if (path?.endsWith('.json')) return { kind: 'library' };
  return path
    ? { kind: 'package', path, plugin: { ...OPAQUE, description: found.manifest.description } }
    : { kind: 'missing-export' };
}
