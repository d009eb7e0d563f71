import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { signal, type Signal } from '@preact/signals-core';
import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import type { Machine } from '../disk/find-installation';
import { Journal } from '../disk/journal';
import { LiveFiles } from '../disk/live-files';
import { Document } from '../features/language/document';
import type { PreviewOptions } from '../features/preview/types';
import { Home } from '../model/home/home';
import type { ProbeOptions } from '../probe/supervisor';
import type { Verdict } from '../probe/verdict';
import { requireTarget } from '../release/versions';
import { findingsIn } from '../rules/check-file';
import type { Finding } from '../rules/rule';
import { Catalogs, type Knowledge } from './catalogs';
import type { Options } from './options';
import type { Request, Result, Stage } from './perform';
import { Selection } from './selection';

const STEP_TIMEOUT_MS = 20_000;

export interface Status {
  readonly home: string;
  readonly homeExists: boolean;
  readonly profile: string;
  readonly profiles: readonly string[];
  readonly release: string;
  /** Set while `release` has neither a snapshot nor an introspection, to the release whose facts are used. */
  readonly approximatedBy?: string;
  readonly declaresPresets: boolean;
  readonly installation?: { readonly directory: string; readonly version: string };
  /** Absent without an installation. */
  readonly knowledge?: Knowledge;
  readonly problems: readonly string[];
}

/** The live state behind both the language server and the command line. What is slow to load is loaded on first use. */
export class Workspace implements Stage {
  readonly files = new LiveFiles();
  editInEditor: Stage['editInEditor'];
  private readonly catalogs: Catalogs;
  private readonly current: Signal<Selection>;
  private readonly variants = new WeakMap<Home, Map<string, Home>>();

  /** `worker` is the script in `dist/` that runs DSH's code in a child process. */
  constructor(
    options: Options,
    private readonly worker: string,
    private readonly machine: Machine = { env: process.env, userHome: homedir() },
  ) {
    this.catalogs = new Catalogs(join(dirname(worker), '../data/releases'));
    this.current = signal(new Selection(this.files, options, machine, this.catalogs));
  }

  get options(): Options {
    return this.current.value.options;
  }

  configure(options: Options): void {
    if (!isDeepStrictEqual(options, this.options))
      this.current.value = new Selection(this.files, options, this.machine, this.catalogs);
  }

  /** Lets go of what a long session has piled up, once that is much. Says whether it did, and so made the home anew. */
  trim(): boolean {
    if (!this.files.trim()) return false;
    this.current.value = new Selection(this.files, this.options, this.machine, this.catalogs);
    return true;
  }

  readonly home = (): Home => this.current.value.home();

  /** The home on another platform or release, without changing the one in use. */
  homeFor({ platform, release }: PreviewOptions): Home {
    const home = this.home();
    const { setup } = home;
    const wanted = {
      platform: platform ?? setup.platform,
      version: release ? requireTarget(release, setup.installation?.version) : setup.release.version,
    };
    if (wanted.platform === setup.platform && wanted.version === setup.release.version) return home;
    const variants = this.variants.get(home) ?? new Map<string, Home>();
    const variant =
      variants.get(JSON.stringify(wanted)) ?? new Home({ ...setup.at(wanted.version), platform: wanted.platform });
    this.variants.set(home, variants.set(JSON.stringify(wanted), variant));
    return variant;
  }

  get status(): Status {
    const selection = this.current.value;
    const { directory, profile, release, installation } = this.home().setup;
    const subject = selection.subject();
    return {
      home: directory,
      homeExists: this.files.kind(directory) === 'directory',
      profile,
      profiles: selection.profiles(),
      release: release.version,
      approximatedBy: release.approximatedBy,
      declaresPresets: release.declaresPresets,
      installation: installation && { directory: installation.directory, version: installation.version },
      knowledge: subject && this.catalogs.knowledgeOf(subject),
      problems: selection.problems,
    };
  }

  document(path: string): Document | undefined {
    return Document.of(this.home(), path);
  }

  findings(path: string): readonly Finding[] {
    const findings = findingsIn(this.home(), path);
    const { ignoredRules = [] } = this.options;
    return findings.some(({ rule }) => ignoredRules.includes(rule))
      ? findings.filter(({ rule }) => !ignoredRules.includes(rule))
      : findings;
  }

  /** Learns the installation's plugins unless they are known. */
  async learn(again = false): Promise<void> {
    const subject = this.current.value.subject();
    if (subject) await this.catalogs.learn(this.files, subject, () => this.probeOptions(), again);
  }

  async perform(request: Request): Promise<Result> {
    return (await import('./perform')).perform(this, request);
  }

  /** Rolls back a change that an earlier process left halfway, and says so. */
  async recover(): Promise<string | undefined> {
    const { directory } = this.current.value;
    if (new Journal(directory).isAtRest) return undefined;
    const title = await new (await import('../disk/writer')).Writer(directory).recover();
    this.files.refresh([directory]);
    return title && t('A change was interrupted, and has been rolled back: {0}', title);
  }

  /** Runs the preset's code. The caller has made sure that the user asked for it and trusts the workspace. */
  async verify(key: string, wishes: Partial<Pick<ProbeOptions, 'signal' | 'timeoutMs'>> = {}): Promise<Verdict> {
    const home = this.homeFor({ release: this.home().setup.installation?.version });
    const preset = home.require(key);
    const [{ verify }, options] = await Promise.all([import('../probe/verify'), this.probeOptions()]);
    return verify(home, preset, this.files.unsavedPaths, { ...options, ...wishes });
  }

  async probeOptions(): Promise<ProbeOptions> {
    const installation = this.current.value.installation();
    if (!installation) throw new Refusal(t('This needs an installed DSH, and none was found.'));
    const { findNode } = await import('../probe/find-node');
    return {
      node: await findNode(this.files, installation, this.options.node),
      worker: this.worker,
      timeoutMs: STEP_TIMEOUT_MS,
    };
  }
}
