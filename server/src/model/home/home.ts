import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { isRecord, uniqueBy } from '../../base/collections';
import { memo, memoBy } from '../../base/memo';
import { expandTilde, isWithin } from '../../base/paths';
import { Refusal, unknownName } from '../../base/refusal';
import { ROLES } from '../../release/roles';
import { PRESET_ID } from '../../schema/formats';
import { get, stringOf, type Node } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import type { Files } from '../files';
import type { Instance } from '../rows/instance';
import { Host, PATCH_FILE } from './host';
import { COMPOSITION_FILE, DeclaredPreset, DirectoryPreset, type Preset, OutlinePreset } from './preset';
import { createReleaseFiles } from './release-files';
import type { Setup } from './setup';

export const USER_ROOT = '.agent-presets';
export const SETTINGS_FILE = 'settings.yaml';
export const ROSTER_SETTINGS = 'agent-presets';
/** The default when the configured ones are not offered. */
const FALLBACK_PRESET = 'ptc';

/** The profiles that exist in a home. */
export function profilesIn(files: Files, home: string): string[] {
  const entries = files.list(join(home, 'profiles'));
  return entries.filter(({ name, kind }) => kind === 'directory' && name !== 'node_modules').map(({ name }) => name);
}

/** Loading a collator takes 10 ms, and it would put well-formed ids in this order too. */
const byId = (a: string, b: string): number =>
  PRESET_ID.test(a) && PRESET_ID.test(b) ? Number(a > b) - Number(a < b) : a.localeCompare(b);
const byOrder = (a: Preset, b: Preset): number => (a.order ?? Infinity) - (b.order ?? Infinity) || byId(a.id, b.id);

function savedDefault(settings: SourceFile | undefined): Node | undefined {
  const section = get(settings?.yaml.root, ROSTER_SETTINGS);
  return get(section, 'modeSelectionEnabled')?.value === false ? undefined : get(section, 'default');
}

/** `$DSH_HOME` as one DSH release sees it. Everything is computed on demand and follows the files. */
export class Home {
  readonly setup: Setup;
  readonly files: Files;
  readonly userRoot: string;
  readonly skillRoot: string;
  readonly settingsPath: string;
  readonly patchPath: string;

  constructor(setup: Setup) {
    this.files = createReleaseFiles(setup.files, setup.release.features);
    this.setup = { ...setup, files: this.files };
    this.userRoot = join(setup.directory, USER_ROOT);
    this.skillRoot = join(setup.directory, 'skills');
    this.settingsPath = join(setup.directory, SETTINGS_FILE);
    this.patchPath = join(setup.directory, PATCH_FILE);
  }

  readonly hostOf = memoBy((profile: string) => new Host(this.setup, profile));

  /** The profile in use. */
  get host(): Host {
    return this.hostOf(this.setup.profile);
  }

  private readonly hostTrying = memoBy((patch: string) => new Host(this.setup, this.setup.profile, patch));

  /** The host that a patch file is judged in. */
  hostFor(patch: string): Host {
    const folder = dirname(patch);
    const isProfilePatch = basename(patch) === PATCH_FILE && dirname(folder) === join(this.setup.directory, 'profiles');
    if (isProfilePatch) return this.hostOf(basename(folder));
    const isUsedBy = (host: Host): boolean => host.layers().some(({ file }) => file.path === patch);
    if (isUsedBy(this.host)) return this.host;
    return this.findBundleHost(patch, isUsedBy) ?? this.hostTrying(patch);
  }

  /** The host of a profile that lists the bundle to which `path` belongs, the profile in use first. */
  findBundleHost(path: string, isSuitable: (host: Host) => boolean = () => true): Host | undefined {
    const hosts = [this.host, ...profilesIn(this.files, this.setup.directory).map(this.hostOf)];
    return hosts.find((host) => host.findBundleOf(path) && isSuitable(host));
  }

  /** `settings.yaml`, if DSH reads it. */
  get settings(): SourceFile | undefined {
    return this.setup.release.declaresPresets || this.hasMovedSettings ? undefined : this.files.read(this.settingsPath);
  }

  /** A patch tells DSH to keep its settings in another file, which we do not follow. */
  get hasMovedSettings(): boolean {
    const { path, dshHome } = this.host.mount.withName(ROLES.settingsFile)[0]?.config ?? {};
    if (path !== undefined) return path !== this.settingsPath;
    return dshHome !== undefined && dshHome !== this.setup.directory;
  }

  /** The host row that lists presets and knows the default. */
  get roster(): Instance | undefined {
    return this.host.mount.withName(
      this.setup.release.declaresPresets ? ROLES.declarationRoster : ROLES.directoryRoster,
    )[0];
  }

  /** The folders that hold presets, strongest first. */
  readonly roots = memo((): readonly string[] => {
    const { installation, release, userHome } = this.setup;
    const config = this.roster?.config ?? {};
    // Until `includeShippedRoot` came, the launcher overwrote the configured roots.
    const configured = 'includeShippedRoot' in config && Array.isArray(config.roots) ? config.roots : [];
    const paths = configured.flatMap((root) =>
      isRecord(root) && typeof root.path === 'string' ? [resolve(expandTilde(root.path, userHome))] : [],
    );
    const shipped = config.includeShippedRoot !== false && !release.declaresPresets && installation?.presetRoot;
    return [...(shipped ? [shipped] : []), ...paths, ...(config.includeUserRoot === false ? [] : [this.userRoot])];
  });

  readonly presetAt = memoBy((directory: string): DirectoryPreset => {
    const shippedRoot = this.setup.installation?.presetRoot;
    return new DirectoryPreset(this.host, directory, !!shippedRoot && isWithin(shippedRoot, directory));
  });

  /** The preset folders that DSH lists, or did until it stopped reading folders. */
  readonly directoryPresets = memo((): readonly DirectoryPreset[] => {
    const found = new Map<string, DirectoryPreset>();
    for (const root of this.roots()) {
      const entries = this.files
        .list(root)
        .filter(({ name, kind, isLink }) => kind === 'directory' && !isLink && PRESET_ID.test(name));
      for (const preset of entries.map(({ name }) => this.presetAt(join(root, name))).toSorted(byOrder)) {
        if (!found.has(preset.id)) found.set(preset.id, preset);
      }
    }
    return [...found.values()];
  });

  /** The presets that a host's patches declare, switched off or not. */
  readonly declaredIn = memoBy((host: Host): readonly DeclaredPreset[] =>
    host.mount.instances
      .filter(({ row }) => row.name === ROLES.declaration)
      .map((instance) => new DeclaredPreset(host, instance)),
  );

  /** The presets that `host` has, the built-in ones of a release that is not installed included. */
  readonly listRegisteredPresets = memoBy((host: Host): readonly Preset[] => {
    const { declaresPresets, outlines } = this.setup.release;
    // The first declaration of an id stays.
    if (declaresPresets)
      return uniqueBy(
        this.declaredIn(host).filter(({ isActive }) => isActive),
        ({ id }) => id,
      );
    const builtIn = host.isExact
      ? []
      : Object.entries(outlines.presets).map(([id, rows]) => new OutlinePreset(host, id, rows));
    return uniqueBy(
      [...builtIn, ...this.directoryPresets().filter(({ isShipped }) => host.isExact || !isShipped)],
      ({ id }) => id,
    );
  });

  /** What DSH's picker lists, in its order. */
  readonly presets = memo((): readonly Preset[] => {
    if (!this.setup.release.declaresPresets) return this.directoryPresets();
    // Without an installation, built-in declarations are outlines with no file.
    return this.listRegisteredPresets(this.host)
      .filter(({ file }) => file.path)
      .toSorted(byOrder);
  });

  /** Folders left over from before this release, which it does not read. */
  get strandedPresets(): readonly DirectoryPreset[] {
    if (!this.setup.release.declaresPresets) return [];
    return this.directoryPresets();
  }

  preset(id: string): Preset | undefined {
    return this.presets().find((preset) => preset.id === id);
  }

  /** What commands call a preset: its id if DSH lists it, else its place, such as a folder in a repository. */
  keyOf(preset: Preset): string {
    const isListed = preset instanceof DirectoryPreset ? this.presets().includes(preset) : preset.host === this.host;
    return isListed ? preset.id : this.placeOf(preset);
  }

  /** A key that finds a preset in any release. */
  placeOf(preset: Preset): string {
    return preset instanceof DirectoryPreset ? preset.directory : `${preset.file.path}#${preset.id}`;
  }

  /** The preset with this id or key. A folder that this release no longer reads is found too. */
  find(key: string): Preset | undefined {
    if (!isAbsolute(key)) return this.preset(key) ?? this.strandedPresets.find(({ id }) => id === key);
    if (this.files.kind(join(key, COMPOSITION_FILE)) || dirname(key) === this.userRoot) return this.presetAt(key);
    const cut = key.lastIndexOf('#');
    return cut < 0
      ? undefined
      : this.declaredIn(this.hostFor(key.slice(0, cut))).find(({ id }) => id === key.slice(cut + 1));
  }

  /** As `find`, for a command that cannot go on without it. */
  require(key: string): Preset {
    const preset = this.find(key);
    if (preset) return preset;
    if (!this.setup.installation && this.setup.release.shippedIds.includes(key)) {
      throw new Refusal(t('"{0}" comes with DSH, and no DSH installation was found.', key));
    }
    const layers = this.setup.release.declaresPresets ? this.host.layers() : [];
    const broken = layers.find(({ file }) => file.reading.unreadable || file.yaml.problems.length > 0)?.file;
    if (broken)
      throw new Refusal(t('"{0}" may be declared in {1}, which cannot be read. Mend it first.', key, broken.path));
    throw unknownName(
      t('There is no preset "{0}".', key),
      key,
      [...this.presets(), ...this.strandedPresets].map(({ id }) => id),
    );
  }

  /** Every id that DSH would accept, including shipped ones that we cannot read. */
  get presetIds(): string[] {
    return this.listRegisteredPresets(this.host).map(({ id }) => id);
  }

  /** The value that names the default preset. */
  get defaultChoice(): Node | undefined {
    const config = this.roster?.row.get('config');
    return [get(config, 'selectedDefault'), savedDefault(this.settings), get(config, 'default')].find(stringOf);
  }

  /** The default that `settings.yaml` names, when this release no longer reads it and no other has been chosen since. */
  get strandedDefault(): Node | undefined {
    if (!this.setup.release.declaresPresets || get(this.roster?.row.get('config'), 'selectedDefault')) return undefined;
    // DSH renames the file when it first starts.
    const file = this.files.read(this.settingsPath) ?? this.files.read(`${this.settingsPath}.imported`);
    return savedDefault(file);
  }

  /** The preset that `id` opens. A removed built-in preset may leave its id as an alias. */
  resolveAlias(id: string): string {
    const removal = this.setup.release.migrations.find((item) => item.kind === 'preset-removed' && item.preset === id);
    return removal && 'alias' in removal && !this.presetIds.includes(id) ? removal.alias : id;
  }

  /** Whether DSH's picker offers the preset `id`. An unknown id counts as offered, since DSH does not skip it. */
  isOffered(id: string): boolean {
    const preset = this.listRegisteredPresets(this.host).find((other) => other.id === id);
    return !(preset instanceof DeclaredPreset) || preset.isOffered(this.roster?.config.legacyEnabled === true);
  }

  /** The preset that a new session gets. */
  get defaultId(): string | undefined {
    const chosen = stringOf(this.defaultChoice);
    if (chosen === undefined || !this.setup.release.features.presetAvailability) return chosen;
    return [chosen, stringOf(get(this.roster?.row.get('config'), 'default')) ?? [], FALLBACK_PRESET]
      .flat()
      .map((id) => this.resolveAlias(id))
      .find((id) => (id === chosen || this.presetIds.includes(id)) && this.isOffered(id));
  }
}
