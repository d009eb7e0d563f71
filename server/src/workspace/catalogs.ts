import { join } from 'node:path';
import { signal } from '@preact/signals-core';
import { t } from '@vscode/l10n';
import { version as ourVersion } from '../../../package.json';
import { memoBy } from '../base/memo';
import { messageOf } from '../base/refusal';
import { CatalogCache } from '../disk/catalog-cache';
import { loadSnapshot } from '../disk/snapshots';
import { packageAt, type Package } from '../model/code/packages';
import { withCompanions } from '../model/companions/index';
import type { Files } from '../model/files';
import type { Installation } from '../model/home/setup';
import type { ProbeOptions } from '../probe/supervisor';
import type { Catalog } from '../release/catalog';
import { mergeIntrospected } from '../release/merge-catalogs';
import { withFacts } from '../release/plugin-facts';
import { type Release, createRelease } from '../release/release';

/** DSH, or one of the profile's own packages. Each is learned and cached apart, so adding a plugin costs only its own. */
interface Part {
  /** Changes whenever it is replaced. */
  readonly key: string;
  readonly extra?: Package;
}

/** An installation with one profile's own plugins. */
export interface Subject {
  readonly installation: Installation;
  /** DSH comes first. */
  readonly parts: readonly Part[];
}

export type Knowledge =
  | { readonly state: 'unlearned' | 'learning' }
  | { readonly state: 'learned' | 'failed'; readonly notes: readonly string[] };

export function subjectOf(files: Files, installation: Installation, profileDirectory: string): Subject {
  const extras = Object.keys(packageAt(files, profileDirectory)?.manifest.dependencies ?? {}).flatMap((name) => {
    const folder = join(profileDirectory, 'node_modules', name);
    const found = files.kind(folder) && packageAt(files, files.realPath(folder));
    // Rows call it by the profile's name for it, which may be an alias.
    return found ? { ...found, manifest: { ...found.manifest, name } } : [];
  });
  const partOf = (extra?: Package): Part => {
    const { name, version } = extra?.manifest ?? {};
    const key = [ourVersion, installation.directory, installation.version, extra?.directory, name, version];
    return { key: JSON.stringify(key), extra };
  };
  return { installation, parts: [partOf(), ...extras.map(partOf)] };
}

/** What is known of each installation. Until one is introspected, the snapshots serve. */
export class Catalogs {
  private readonly cache = new CatalogCache();
  private readonly learned = memoBy((key: string) => signal(this.cache.read(key)));
  /** The run that is under way, or why the last one failed. */
  private readonly attempts = memoBy((_key: string) => signal<Promise<void> | string | undefined>(undefined));

  constructor(private readonly snapshotDirectory: string) {}

  /** The release `version` and its plugins: from the installation if it is that release, else from a snapshot. */
  resolve(subject: Subject | undefined, version: string): { release: Release; catalog: Catalog } {
    const snapshot = loadSnapshot(this.snapshotDirectory, version);
    const installation = subject?.installation.version === version ? subject.installation : undefined;
    const [own, ...extras] = subject?.parts.map(({ key }) => this.learned(key).value) ?? [];
    const installed = installation && own;
    const base = installed ? mergeIntrospected(snapshot.catalog, installed.catalog) : snapshot.catalog;
    // A layout without the web profile could not be read.
    const layout = installed?.layout?.profiles.web && installed.layout;
    const approximatedBy = layout || snapshot.version === version ? undefined : snapshot.version;
    // The profile's own plugins are the same in any release.
    const catalog = {
      ...base,
      plugins: Object.assign({}, base.plugins, ...extras.map((extra) => extra?.catalog.plugins)),
      libraries: [base, ...extras.map((extra) => extra?.catalog)].flatMap((part) => part?.libraries ?? []),
    };
    return {
      release: createRelease(
        version,
        { layout: layout ?? snapshot.layout, outlines: snapshot.outlines, approximatedBy },
        installation?.declaresPresets,
      ),
      catalog: withCompanions(withFacts(catalog)),
    };
  }

  /** Whether a snapshot was made by running `version`. Introspection then adds only DSH's own text. */
  private hasFullSnapshot(version: string): boolean {
    const snapshot = loadSnapshot(this.snapshotDirectory, version);
    return snapshot.version === version && !snapshot.base;
  }

  knowledgeOf({ parts }: Subject): Knowledge {
    const states = parts.map(({ key }) => ({ attempt: this.attempts(key).value, learned: this.learned(key).value }));
    if (states.some(({ attempt, learned }) => !attempt && !learned)) return { state: 'unlearned' };
    if (states.some(({ attempt }) => attempt instanceof Promise)) return { state: 'learning' };
    const notes = states.flatMap(({ attempt, learned }) => (attempt ? [String(attempt)] : (learned?.notes ?? [])));
    return { state: states[0]?.learned ? 'learned' : 'failed', notes: [...new Set(notes)] };
  }

  /** Never rejects: a failure is recorded, and the snapshot goes on serving. */
  async learn(
    files: Files,
    { installation, parts }: Subject,
    probe: () => Promise<ProbeOptions>,
    again: boolean,
  ): Promise<void> {
    let options: Promise<ProbeOptions> | undefined;
    // The profile's packages take turns, beside DSH.
    let queue: Promise<unknown> = Promise.resolve();
    for (const part of parts) {
      const attempt = this.attempts(part.key);
      const isSettled = attempt.value !== undefined || this.learned(part.key).value !== undefined;
      if (attempt.value instanceof Promise || (isSettled && !again)) continue;
      const run = queue
        .then(async () => this.run(files, installation, part, await (options ??= probe())))
        .then(() => undefined, messageOf)
        .then((failure) => void (attempt.value = failure));
      attempt.value = run;
      if (part.extra) queue = run;
    }
    await Promise.all(parts.map(({ key }) => this.attempts(key).value));
  }

  private async run(
    files: Files,
    installation: Installation,
    { key, extra }: Part,
    options: ProbeOptions,
  ): Promise<void> {
    const { introspectPackage, introspectInstallation } = await import('../probe/introspect');
    const { version } = installation;
    const { timedOut, ...learned } = extra
      ? await introspectPackage(files, installation, extra, options)
      : await introspectInstallation(files, installation, {
          ...options,
          expected: loadSnapshot(this.snapshotDirectory, version).catalog.plugins,
          isThorough: !this.hasFullSnapshot(version),
        });
    const damage = this.cache.isDamaged(key) ? [t('The cached catalog was damaged, so it was learned again.')] : [];
    this.learned(key).value = { ...learned, notes: [...learned.notes, ...damage] };
    if (!timedOut) this.cache.write(key, learned);
  }
}
