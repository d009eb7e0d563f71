import { join } from 'node:path';
import { exports as exportTargets, type Package as ExportsManifest } from 'resolve.exports';
import { isRecord } from '../../base/collections';
import { derived } from '../../base/memo';
import { upwardFrom } from '../../base/paths';
import type { SourceFile } from '../../yaml/source-file';
import type { Files } from '../files';

/** The parts of a `package.json` that DSH reads. Any of them may have the wrong type. */
export interface Manifest {
  readonly name?: string;
  readonly version?: string;
  readonly description?: string;
  readonly main?: string;
  readonly exports?: unknown;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
  readonly os?: unknown;
  readonly engines?: Readonly<Record<string, string>>;
  readonly dsh?: {
    readonly bundle?: { readonly patch?: unknown; readonly platforms?: unknown };
    readonly profile?: { readonly bundles?: unknown };
  };
}

export interface Package {
  readonly directory: string;
  readonly manifest: Manifest;
}

export const jsonOf = derived((file: SourceFile): Record<string, unknown> | undefined => {
  try {
    const value: unknown = JSON.parse(file.text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
});

export function packageAt(files: Files, directory: string): Package | undefined {
  const file = files.read(join(directory, 'package.json'));
  const manifest = file && jsonOf(file);
  return manifest && { directory, manifest };
}

/** The package that holds a folder. */
export function packageAround(files: Files, directory: string): Package | undefined {
  for (const above of upwardFrom(directory)) {
    const found = packageAt(files, above);
    if (found) return found;
  }
  return undefined;
}

/** Looks in `node_modules` upward from a folder, as Node does. */
export function findPackage(files: Files, from: string, name: string): Package | undefined {
  for (const above of upwardFrom(from)) {
    const directory = join(above, 'node_modules', name);
    if (files.kind(directory) === 'directory') return packageAt(files, files.realPath(directory));
  }
  return undefined;
}

export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** The file that a specifier names in a package; nothing if the package does not export it. */
export function entryFile({ directory, manifest }: Package, specifier: string): string | undefined {
  const subpath = `.${specifier.slice(packageNameOf(specifier).length)}`;
  if (!manifest.exports) return join(directory, subpath === '.' ? String(manifest.main ?? 'index.js') : subpath);
  try {
    const target = exportTargets(manifest as ExportsManifest, subpath)?.[0];
    return target && join(directory, target);
  } catch {
    return undefined;
  }
}

export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** The patches of a bundle, in order. */
export function patchFilesOf({ directory, manifest }: Package): string[] {
  return stringsOf(manifest.dsh?.bundle?.patch).map((file) => join(directory, file));
}
