import { join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import { upwardFrom } from '../../base/paths';
import { getFeatureVersion, type Features } from '../../release/features';
import { SourceFile } from '../../yaml/source-file';
import { jsonOf, patchFilesOf, stringsOf, type Manifest } from '../code/packages';
import { findIncompatibility } from './compatibility';
import { getPatchParser } from './release-files';
import { type Setup, findInstalled } from './setup';

/** Why DSH cannot use a bundle. `kind` says which file is at fault: the profile's manifest, or the bundle's manifest or patch. */
export interface BundleError {
  readonly kind: 'missing' | 'manifest' | 'incompatible' | 'patch';
  readonly message: string;
}

interface Profile {
  readonly setup: Setup;
  readonly directory: string;
}

/** Why DSH cannot use the package in `directory` as a bundle of `profile`, if it cannot. */
export function findBundleError(profile: Profile, directory: string, name: string): BundleError | undefined {
  const { files, release, platform } = profile.setup;
  const broken = (message: string): BundleError => ({ kind: 'manifest', message });
  const file = files.read(join(directory, 'package.json'));
  if (!file) return { kind: 'missing', message: t('The bundle {0} is not installed.', name) };
  if (file.reading.unreadable) return broken(t('{0} cannot be read: {1}.', file.path, file.reading.unreadable));
  if (file.reading.bom)
    return broken(t('The bundle {0} is broken: its package.json starts with a byte order mark.', name));
  const manifest: Manifest | undefined = jsonOf(file);
  if (!manifest) return broken(t('The bundle {0} is broken: its package.json is not a valid JSON object.', name));
  const paths = patchFilesOf({ directory, manifest });
  if (paths.length === 0)
    return broken(t('{0} is not a bundle: its package.json has no "{1}".', name, 'dsh.bundle.patch'));
  const { patch, platforms } = manifest.dsh?.bundle ?? {};
  if (!release.features.patchLists && Array.isArray(patch))
    return broken(
      t('The bundle {0} has a list of patches, which needs DSH {1} or later.', name, getFeatureVersion('patchLists')),
    );
  const missing = paths.find((path) => !files.read(path));
  if (missing)
    return broken(t('The bundle {0} is broken: its patch {1} is missing.', name, relative(directory, missing)));

  // Whether Linux is WSL is not known here.
  const supported = stringsOf(platforms).map((item) => (item === 'wsl' ? 'linux' : item));
  if (release.features.bundlePlatforms && platforms !== undefined && !supported.includes(platform))
    return broken(t('The bundle {0} does not list {1} in "{2}".', name, platform, 'dsh.bundle.platforms'));
  const incompatibility = findIncompatibility(profile, { ...manifest, name });
  if (incompatibility) return { kind: 'incompatible', message: incompatibility.message };
  if (!release.features.skipsBrokenBundles) return undefined;
  const unparsable = paths.find((path) => !isPatchLoadable(files.read(path) as SourceFile, release.features));
  return unparsable === undefined
    ? undefined
    : {
        kind: 'patch',
        message: t(
          'The bundle {0} is broken: its patch {1} is not a valid list of entries.',
          name,
          relative(directory, unparsable),
        ),
      };
}

function isPatchLoadable(file: SourceFile, features: Features): boolean {
  const { root, problems } = file.withParser(getPatchParser(features)).yaml;
  return problems.length === 0 && root?.kind === 'sequence' && root.items.every(({ kind }) => kind === 'mapping');
}

/** The directory of a profile's bundle. DSH looks from its own directory first, and then from the profile's. */
export function findBundleDirectory({ setup, directory }: Profile, name: string): string | undefined {
  const { files, installation } = setup;
  const found =
    (installation && findInstalled(files, installation, name)?.directory) ??
    [installation?.directory ?? [], directory]
      .flat()
      .flatMap((start) => [...upwardFrom(start)].map((above) => join(above, 'node_modules', name)))
      .find((candidate) => files.kind(join(candidate, 'package.json')));
  return found && files.realPath(found);
}
