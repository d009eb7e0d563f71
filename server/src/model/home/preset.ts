import { basename, join } from 'node:path';
import { memo, memoBy } from '../../base/memo';
import { isWithin } from '../../base/paths';
import { ROLES } from '../../release/roles';
import { keysOf } from '../../schema/schema';
import { get, stringOf, type Node, type Span } from '../../yaml/nodes';
import { SourceFile } from '../../yaml/source-file';
import type { Platform } from '../code/script-scope';
import { passes, type Instance } from '../rows/instance';
import { Mount } from '../rows/mount';
import { rowsIn, type Row } from '../rows/row';
import type { Host } from './host';
import { getOutlineFile } from './outline';

export const COMPOSITION_FILE = 'agent.cordis.yml';
export const METADATA_FILE = 'preset.yml';

/** Metadata plus rows, wherever they are stored. */
export abstract class Preset {
  constructor(
    readonly host: Host,
    readonly id: string,
    /** It belongs to DSH or to an installed bundle, and an upgrade would undo any edit. */
    readonly isShipped: boolean,
  ) {}

  /** The file that holds its rows. It is empty if that file is missing. */
  abstract get file(): SourceFile;
  /** Its list of rows. */
  abstract get list(): Node | undefined;
  /** The map that holds `name`, `description` and `order`. */
  abstract get metadata(): Node | undefined;
  /** The line that stands for the preset as a whole. */
  abstract get head(): Span;
  /** What `baseUrl` and `./` mean in its rows. */
  abstract get baseDirectory(): string;
  /** Where its own skills and plugin files are kept. */
  abstract get directory(): string;

  get name(): string | undefined {
    return stringOf(get(this.metadata, 'name'))?.trim() || undefined;
  }

  get description(): string | undefined {
    return stringOf(get(this.metadata, 'description'))?.trim() || undefined;
  }

  get order(): number | undefined {
    const order = get(this.metadata, 'order')?.value;
    return Number.isFinite(order) ? (order as number) : undefined;
  }

  /** It comes with DSH itself, so it needs no checking. A bundle's may well be made for another release. */
  get isDshOwn(): boolean {
    return this.isShipped && this.host.composition().layerOf(this.file)?.origin !== 'bundle';
  }

  /** Whether it lies in the home, rather than in a repository or an installation. */
  get isInHome(): boolean {
    return isWithin(this.host.setup.directory, this.file.path);
  }

  readonly rows = memo((): readonly Row[] => rowsIn(this.list));

  readonly mountOn = memoBy((platform: Platform): Mount => {
    const isPartial = this.file.yaml.problems.length > 0 || this.list?.kind !== 'sequence';
    return new Mount(
      this.rows(),
      this.host.environment(platform, this.baseDirectory),
      isPartial,
      this.host.mountOn(platform),
    );
  });

  /** As `mountOn`, for questions about gates alone: where they all agree with this platform's, no new mount is built. */
  readonly gatedFor = memoBy((platform: Platform): Mount => {
    const { scope } = this.host.environment(platform, this.baseDirectory);
    const agrees = ({ row, switchedOn }: Instance): boolean => passes(row.get('disabled')?.value, scope) === switchedOn;
    return this.mount.instances.every(agrees) ? this.mount : this.mountOn(platform);
  });

  get mount(): Mount {
    return this.mountOn(this.host.setup.platform);
  }

  /** The persona row in force, or failing that one that is switched off. */
  get persona(): Instance | undefined {
    const { mount } = this;
    return mount.withName(ROLES.persona)[0] ?? mount.instances.find(({ row }) => row.name === ROLES.persona);
  }

  /** The persona key that this release reads. */
  get promptKey(): string {
    return 'prefix' in keysOf(this.host.setup.catalog.plugins[ROLES.persona]?.config) ? 'prefix' : 'text';
  }

  get prompt(): Node | undefined {
    return get(this.persona?.row.get('config'), this.promptKey);
  }
}

/** A folder with `agent.cordis.yml` and `preset.yml`: DSH up to 0.1.6. */
export class DirectoryPreset extends Preset {
  readonly path: string;
  readonly metadataPath: string;

  constructor(
    host: Host,
    readonly directory: string,
    isShipped: boolean,
  ) {
    super(host, basename(directory), isShipped);
    this.path = join(directory, COMPOSITION_FILE);
    this.metadataPath = join(directory, METADATA_FILE);
  }

  private readonly source = memo(() => this.host.setup.files.read(this.path) ?? new SourceFile(this.path, ''));

  get file(): SourceFile {
    return this.source();
  }

  get list(): Node | undefined {
    return this.file.yaml.root;
  }

  get metadata(): Node | undefined {
    const yaml = this.host.setup.files.read(this.metadataPath)?.yaml;
    return yaml?.problems.length === 0 ? yaml.root : undefined;
  }

  get head(): Span {
    return this.file.firstLine;
  }

  get baseDirectory(): string {
    return this.directory;
  }
}

/** A built-in directory preset of a release that is not installed, from its snapshot. */
export class OutlinePreset extends DirectoryPreset {
  constructor(
    host: Host,
    id: string,
    private readonly outline: readonly unknown[],
  ) {
    super(host, id, true);
  }

  override get file(): SourceFile {
    return getOutlineFile(this.outline);
  }

  override get metadata(): undefined {
    return undefined;
  }
}

/** A `dsh-agent-preset` row in a patch: DSH from 0.1.7. */
export class DeclaredPreset extends Preset {
  constructor(
    host: Host,
    readonly declaration: Instance,
  ) {
    const { row } = declaration;
    const { origin } = host.composition().layerOf((row.get('config') ?? row.node).file) ?? {};
    super(host, stringOf(get(row.get('config'), 'id')) ?? row.label, origin === 'shipped' || origin === 'bundle');
  }

  /** Whether DSH starts its declaration. */
  get isActive(): boolean {
    return this.declaration.enabled !== false && !this.host.mount.displaced.has(this.declaration);
  }

  /** Whether DSH's picker offers it, given whether legacy presets are enabled. */
  isOffered(isLegacyEnabled: boolean): boolean {
    const { availability } = this.declaration.config;
    return (
      !this.host.setup.release.features.presetAvailability ||
      (availability === 'legacy' ? isLegacyEnabled : availability !== 'hidden')
    );
  }

  get file(): SourceFile {
    return this.head.file;
  }

  get list(): Node | undefined {
    return get(this.metadata, 'plugins');
  }

  get metadata(): Node | undefined {
    return this.declaration.row.get('config');
  }

  get head(): Span {
    return get(this.metadata, 'id') ?? this.metadata ?? this.declaration.row.head;
  }

  get baseDirectory(): string {
    return this.host.directory;
  }

  get directory(): string {
    return assetDirectory(this.host, this.id);
  }
}

/** Where we keep a declared preset's files: under the profile, so that `./` and `baseUrl` reach them on any machine. */
export function assetDirectory(host: Host, id: string): string {
  return join(host.directory, 'presets', encodeURIComponent(id).replace(/^\./, '%2E'));
}
