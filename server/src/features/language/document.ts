import { dirname } from 'node:path';
import { roleOf, type FileRole } from '../../model/home/file-roles';
import type { Home } from '../../model/home/home';
import type { Host } from '../../model/home/host';
import type { Preset } from '../../model/home/preset';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { touches, type Node } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';

/** A file that DSH reads, with what surrounds it. */
export class Document {
  private constructor(
    readonly home: Home,
    readonly file: SourceFile,
    readonly role: FileRole,
  ) {}

  static of(home: Home, path: string): Document | undefined {
    const role = roleOf(home, path);
    const file = role && home.files.read(path);
    return role && file && new Document(home, file, role);
  }

  get host(): Host {
    return this.role === 'patch' ? this.home.hostFor(this.file.path) : this.home.host;
  }

  /** The presets whose rows are in this file. */
  get presets(): readonly Preset[] {
    if (this.role === 'composition') return [this.home.presetAt(dirname(this.file.path))];
    return this.role === 'patch' ? this.home.declaredIn(this.host).filter(({ file }) => file === this.file) : [];
  }

  /** Every row that this file defines or changes. */
  get instances(): Instance[] {
    const isHere = ({ row }: Instance): boolean => [row.node, ...row.overrides].some(({ file }) => file === this.file);
    const onHost = this.role === 'patch' ? this.host.mount.instances.filter(isHere) : [];
    return [...onHost, ...this.presets.flatMap(({ mount }) => mount.instances)];
  }

  presetAt(offset: number): Preset | undefined {
    if (this.role !== 'patch') return this.presets[0];
    // What is being typed may lie just past the last finished row.
    const entry = this.presets.findLast(({ metadata }) => metadata && metadata.start <= offset);
    const end = entry?.metadata?.end ?? 0;
    return entry?.metadata && (touches(entry.metadata, offset) || !/\n {0,4}- /.test(this.file.text.slice(end, offset)))
      ? entry
      : undefined;
  }

  mountAt(offset: number): Mount {
    return (this.presetAt(offset) ?? this.host).mount;
  }

  /** The row that a map in this file defines, or as a patch entry changes. */
  instanceOf(holder: Node | undefined): Instance | undefined {
    if (!holder) return undefined;
    const isHeld = ({ row }: Instance): boolean => row.node === holder || row.overrides.includes(holder as never);
    return (
      this.presetAt(holder.start)?.mount.instances.find(isHeld) ??
      (this.role === 'patch' ? this.host.mount.instances.find(isHeld) : undefined)
    );
  }
}
