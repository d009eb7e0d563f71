import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { own, unique } from '../../base/collections';
import { memo, memoBy } from '../../base/memo';
import { shortName, isOfficial } from '../../release/catalog';
import { getProfileTemplate } from '../../release/release';
import { ROLES } from '../../release/roles';
import { pathOf } from '../../yaml/nodes';
import {
  entryFile,
  findPackage,
  packageAround,
  packageAt,
  packageNameOf,
  patchFilesOf,
  stringsOf,
  type Package,
} from '../code/packages';
import { scriptScope, type Platform } from '../code/script-scope';
import type { Files } from '../files';
import { Composition, type Layer } from '../rows/composition';
import type { Environment } from '../rows/instance';
import { isFileSpecifier, resolveModule, type ModuleSources } from '../rows/modules';
import { Mount } from '../rows/mount';
import type { Row } from '../rows/row';
import { selectBaseBundles } from './base-bundles';
import { type BundleError, findBundleDirectory, findBundleError } from './bundle-fault';
import { getOutlineFile } from './outline';
import { findInstalled, installationInForce, type Setup } from './setup';

export const PATCH_FILE = 'cordis.patch.yml';

/** One bundle that a profile lists. With an `error`, it gives no layers. */
export interface Bundle {
  readonly name: string;
  /** Absent for one that is missing, and for the outline of a built-in one. */
  readonly directory?: string;
  readonly isBuiltIn: boolean;
  readonly layers: readonly Layer[];
  readonly error?: BundleError;
}

/** One profile's side of DSH: its patch layers and the rows that they compose. Presets run on top of it. */
export class Host {
  readonly directory: string;
  readonly patchPath: string;
  readonly manifestPath: string;

  /** `candidate` is a patch file that the profile does not use; it is tried as one more bundle. */
  constructor(
    readonly setup: Setup,
    readonly profile: string,
    readonly candidate?: string,
  ) {
    this.directory = join(setup.directory, 'profiles', profile);
    this.manifestPath = join(this.directory, 'package.json');
    this.patchPath = join(this.directory, PATCH_FILE);
  }

  private readonly listedBundleNames = memo((): readonly string[] => {
    const { files, release } = this.setup;
    const manifest = packageAt(files, this.directory)?.manifest;
    const names = manifest ? stringsOf(manifest.dsh?.profile?.bundles) : getProfileTemplate(release, this.profile);
    return (names ?? [ROLES.baseBundle]).filter((name) => !release.layout.retiredBundles.includes(name));
  });

  /** The profile's bundles, or for a candidate the bundles that it is made to run on. */
  readonly bundleNames = memo((): readonly string[] => {
    const listed = this.listedBundleNames();
    if (!this.candidate) return listed;
    const ownProfile = this.candidatePackage()?.manifest.dsh?.profile;
    if (ownProfile) return stringsOf(ownProfile.bundles);
    // A patch that the manifest does not list runs where the rest of its bundle does.
    const bundle = this.candidatePackage();
    const paths = unique([...(bundle ? patchFilesOf(bundle) : []), this.candidate]);
    const ownLayers = paths.flatMap((path) => this.layer(path, 'candidate', basename(path)));
    const getLayers = (names: readonly string[]): Layer[] => [...this.listBundleLayers(names), ...ownLayers];
    return selectBaseBundles(listed, this.setup.release, getLayers);
  });

  readonly bundles = memo(() => this.listBundles(this.bundleNames()));

  readonly layers = memo((): Layer[] => {
    const { directory, overlays } = this.setup;
    return [
      ...this.listBundleLayers(this.bundleNames()),
      ...this.candidateLayers(),
      ...this.layer(this.patchPath, 'profile', `profiles/${this.profile}`),
      ...this.layer(join(directory, PATCH_FILE), 'home', '$DSH_HOME'),
      ...overlays.flatMap((path) => this.layer(path, 'overlay', basename(path))),
    ];
  });

  readonly composition = memo(() => new Composition(this.layers(), this.setup.release.features));

  readonly mountOn = memoBy((platform: Platform): Mount => {
    // A bundle that DSH skips hides nothing, unless it is only not installed yet.
    const isHiding = ({ error }: Bundle): boolean =>
      !!error && (error.kind === 'missing' || !this.setup.release.features.skipsBrokenBundles);
    const isPartial =
      this.bundles().some(isHiding) ||
      this.isUnlistedPatchOfApp ||
      this.layers().some(({ file }) => file.yaml.problems.length > 0);
    const environment = this.environment(platform, this.directory, (row) => this.baseOfInserted(row));
    return new Mount(this.composition().rows, environment, isPartial);
  });

  get mount(): Mount {
    return this.mountOn(this.setup.platform);
  }

  /** Whether a candidate is judged on other bundles than those of the profile. */
  get hasOwnBase(): boolean {
    return this.bundleNames() !== this.listedBundleNames();
  }

  /** The app loads such a patch itself, on top of rows that are not among the layers. */
  private get isUnlistedPatchOfApp(): boolean {
    const bundle = this.candidatePackage();
    return this.hasOwnBase && !!bundle?.manifest.dsh?.bundle && !patchFilesOf(bundle).includes(this.candidate ?? '');
  }

  /** Whether these are the installed release's own rows, rather than an outline of them. */
  get isExact(): boolean {
    return installationInForce(this.setup) !== undefined;
  }

  /** As DSH resolves a package for this profile. A bundle under development can name itself. */
  readonly findPackage = memoBy((name: string): Package | undefined => {
    const { files, installation, release } = this.setup;
    const self = this.candidatePackage();
    if (self?.manifest.name === name) return self;
    const installed = installation && findInstalled(files, installation, name);
    // When another release is the target, its snapshot alone says which of DSH's packages exist.
    if (!this.isExact && installed && isOfficial(name) && !own(release.outlines.bundles, name)) return undefined;
    return findPackage(files, this.directory, name) ?? installed ?? this.findBundleDependency(name);
  });

  /** The dependencies of the profile's bundles resolve too. */
  private findBundleDependency(name: string): Package | undefined {
    const directories = this.bundles().flatMap(({ directory, isBuiltIn }) => (!isBuiltIn && directory) || []);
    for (const directory of [this.candidatePackage()?.directory ?? [], directories].flat()) {
      const found = findPackage(this.setup.files, directory, name);
      if (found) return found;
    }
    return undefined;
  }

  resolvePackageFile(specifier: string): string | undefined {
    const found = this.findPackage(packageNameOf(specifier));
    return found && entryFile(found, specifier);
  }

  private readonly packageModule = memoBy((name: string) => resolveModule(name, this.directory, this.moduleSources));

  private get moduleSources(): ModuleSources {
    const { files, catalog, release } = this.setup;
    return { files, catalog, features: release.features, findPackage: this.findPackage };
  }

  private readonly scopes = memoBy((baseDirectory: string) =>
    memoBy((platform: Platform) => {
      const { directory: dshHome, userHome, release } = this.setup;
      const resolvePackageFile = (name: string): string | undefined => this.resolvePackageFile(name);
      return scriptScope({
        platform,
        profile: this.profile,
        version: release.version,
        baseDirectory,
        dshHome,
        userHome,
        resolvePackageFile,
      });
    }),
  );

  /** How rows whose `baseUrl` is `baseDirectory` see the world. */
  environment(platform: Platform, baseDirectory: string, baseOf = (_row: Row): string => baseDirectory): Environment {
    return {
      scope: this.scopes(baseDirectory)(platform),
      features: this.setup.release.features,
      resolve: (row) => {
        const { name } = row;
        if (!name) return { kind: 'missing-package' };
        return isFileSpecifier(name) ? resolveModule(name, baseOf(row), this.moduleSources) : this.packageModule(name);
      },
    };
  }

  /** Only rows under `insert` resolve beside their patch. Those in a replacing `config` resolve in the profile. */
  private baseOfInserted(row: Row): string {
    const isInserted = this.setup.release.features.insertedPathsBesidePatch && pathOf(row.node)[1] === 'insert';
    return isInserted ? dirname(row.node.file.path) : this.directory;
  }

  private layer(path: string, origin: Layer['origin'], label: string): Layer[] {
    const file = this.setup.files.read(path);
    return file ? [{ file, origin, label }] : [];
  }

  /** The checkout of an installed bundle is judged in its place, not beside it. */
  private listBundles(names: readonly string[]): Bundle[] {
    const replaced = this.candidatePackage()?.manifest.name;
    return names.filter((name) => name !== replaced).map(this.loadBundle);
  }

  private listBundleLayers(names: readonly string[]): Layer[] {
    return this.listBundles(names).flatMap(({ layers }) => layers);
  }

  private readonly loadBundle = memoBy((name: string): Bundle => {
    const { files, installation, release } = this.setup;
    const label = shortName(name);
    const outline = this.isExact ? undefined : own(release.outlines.bundles, name);
    if (outline)
      return { name, isBuiltIn: true, layers: [{ file: getOutlineFile(outline), origin: 'shipped', label }] };
    const directory = findBundleDirectory(this, name);
    const isBuiltIn =
      isOfficial(name) && !!installation && findInstalled(files, installation, name)?.directory === directory;
    // A target's own plugin is known from its snapshot, and is no bundle.
    const error: BundleError | undefined =
      !directory && release.layout.modules.includes(name)
        ? {
            kind: 'manifest',
            message: t('{0} is not a bundle: its package.json has no "{1}".', name, 'dsh.bundle.patch'),
          }
        : findBundleError(this, directory ?? join(this.directory, 'node_modules', name), name);
    const bundle = directory && !error ? packageAt(files, directory) : undefined;
    const layers = (bundle ? patchFilesOf(bundle) : []).flatMap((path, index) =>
      this.layer(path, isBuiltIn ? 'shipped' : 'bundle', index === 0 ? label : `${label}/${basename(path)}`),
    );
    return { name, directory, isBuiltIn, layers, error };
  });

  /** The bundle of this profile that `path` is the manifest or a patch of. */
  findBundleOf(path: string): Bundle | undefined {
    return this.bundles().find((bundle) => listBundleFiles(this.setup.files, bundle).includes(path));
  }

  readonly candidatePackage = memo(() =>
    this.candidate ? packageAround(this.setup.files, dirname(this.candidate)) : undefined,
  );

  /** The candidate with the other patches of its bundle, which it may rely on. */
  private candidateLayers(): Layer[] {
    if (!this.candidate) return [];
    const bundle = this.candidatePackage();
    const siblings = bundle ? patchFilesOf(bundle) : [];
    const paths = siblings.includes(this.candidate) ? siblings : [this.candidate];
    return paths.flatMap((path) => this.layer(path, 'candidate', basename(path)));
  }
}

/** The manifest and the patches of a bundle that is not DSH's own. */
export function listBundleFiles(files: Files, { directory, isBuiltIn }: Bundle): string[] {
  const bundle = directory && !isBuiltIn ? packageAt(files, directory) : undefined;
  return bundle ? [join(bundle.directory, 'package.json'), ...patchFilesOf(bundle)] : [];
}
