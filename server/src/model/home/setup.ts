import { type Catalog } from '../../release/catalog';
import type { Release } from '../../release/release';
import { ROLES } from '../../release/roles';
import { findPackage, type Package } from '../code/packages';
import type { Platform } from '../code/script-scope';
import type { Files } from '../files';

export interface Installation {
  /** The real path of the `@deepseek-ai/dsh` package. */
  readonly directory: string;
  readonly version: string;
  readonly declaresPresets: boolean;
  /** The folder of shipped presets, in releases that have one. */
  readonly presetRoot: string | undefined;
}

/** Everything that decides what DSH would do with a file. */
export interface Setup {
  readonly files: Files;
  /** `$DSH_HOME`. */
  readonly directory: string;
  readonly userHome: string;
  readonly profile: string;
  /** The folder that sessions are taken to work in, for its skills. */
  readonly project: string | undefined;
  /** Extra patch layers, as given to `dsh --patch`. */
  readonly overlays: readonly string[];
  readonly installation: Installation | undefined;
  /** The release to judge by: the installed one, unless another is the target. */
  readonly release: Release;
  /** No DSH was found and no release was named, so the user may run any. */
  readonly isReleaseAssumed: boolean;
  readonly catalog: Catalog;
  readonly platform: Platform;
  /** The same home, judged by another release. */
  at(version: string): Setup;
}

/** The installation, unless files are being judged by another release. */
export function installationInForce({ installation, release }: Setup): Installation | undefined {
  return installation?.version === release.version ? installation : undefined;
}

/** One of an installation's packages. Under pnpm, a bundle's dependencies are visible only from that bundle. */
export function findInstalled(
  files: Files,
  { directory }: Pick<Installation, 'directory'>,
  name: string,
): Package | undefined {
  const throughBundle = (bundle: string): Package | undefined => {
    const owner = findPackage(files, directory, bundle);
    return owner && findPackage(files, owner.directory, name);
  };
  return findPackage(files, directory, name) ?? throughBundle(ROLES.webBundle) ?? throughBundle(ROLES.baseBundle);
}
