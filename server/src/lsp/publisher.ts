import { derived, memo } from '../base/memo';
import { messageOf, Refusal } from '../base/refusal';
import { checkPrompt } from '../features/prompt-document';
import { homeFiles } from '../model/home/authored-files';
import type { Home } from '../model/home/home';
import type { Finding } from '../rules/rule';
import type { Context } from './context';

/** How long the other files may keep the event loop before a request gets its turn. */
const SLICE_MS = 5;
const MOST_SHOWN = 1000;
/** A completion request that came with an edit goes first. Reading, dispatching and answering it each take turns of the event loop. */
const TURNS_FOR_A_REQUEST = 6;

const afterTurns = (count: number, work: () => void): unknown =>
  setImmediate(count > 1 ? () => afterTurns(count - 1, work) : work);

const filesOf = derived((home: Home) => memo(() => new Set(homeFiles(home))));

/** Keeps the client's diagnostics true for every open file and for the whole home. */
export class Publisher {
  private readonly published = new Map<string, readonly Finding[]>();
  private readonly edited = new Set<string>();
  private inHome = new Set<string>();
  private queue: string[] = [];

  private checkedHome: Home | undefined;

  /** `onHomeChecked` is called when a home has been checked through for the first time. */
  constructor(
    private readonly context: Context,
    private readonly onHomeChecked: () => void,
  ) {}

  get hasCheckedHome(): boolean {
    return this.checkedHome === this.context.workspace.home();
  }

  /** Checks the file being typed in at once, and drops other work so that nothing delays it. */
  checkNow(uri: string): void {
    if (this.edited.size === 0) afterTurns(TURNS_FOR_A_REQUEST, () => this.flush());
    this.edited.add(uri);
    this.queue = [];
  }

  /** Checks everything, a slice at a time. Only files whose findings changed cost more than a look. */
  checkAll(): void {
    const { workspace, documents, uris } = this.context;
    const wasIdle = this.queue.length === 0;
    this.inHome = this.guarded(() => filesOf(workspace.home())()) ?? new Set();
    this.queue = [
      ...new Set([...documents.keys(), ...[...this.inHome].map((path) => uris.uriOf(path)), ...this.published.keys()]),
    ].toReversed();
    if (wasIdle) setImmediate(() => this.drain());
  }

  private flush(): void {
    for (const uri of this.edited) this.publish(uri, true);
    this.edited.clear();
  }

  private drain(): void {
    if (this.queue.length === 0) return;
    const deadline = performance.now() + SLICE_MS;
    for (let uri; performance.now() < deadline && (uri = this.queue.pop());) this.publish(uri, false);
    if (this.queue.length > 0) setImmediate(() => this.drain());
    else if (!this.hasCheckedHome) {
      this.checkedHome = this.context.workspace.home();
      this.onHomeChecked();
    }
  }

  private publish(uri: string, isEdited: boolean): void {
    const { connection, documents, uris } = this.context;
    const findings = this.guarded(() => this.findingsFor(uri)) ?? [];
    const before = this.published.get(uri);
    if (findings.length > 0) this.published.set(uri, findings);
    else this.published.delete(uri);
    if (!isEdited && (before === findings || (!before && findings.length === 0))) return;
    const diagnostics = findings.slice(0, MOST_SHOWN).map((finding) => uris.diagnostic(finding));
    void connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
  }

  private findingsFor(uri: string): readonly Finding[] {
    const { workspace, documents, uris } = this.context;
    const prompt = this.context.prompt(uri);
    if (prompt) return checkPrompt(prompt.file, prompt.mount, prompt.isSection);
    const path = uris.pathOf(uri);
    return path && (documents.get(uri) || this.inHome.has(path)) ? workspace.findings(path) : [];
  }

  /** One file that we cannot handle must not stop the others from being served. */
  private guarded<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.context.connection.console.error(
        error instanceof Error && !(error instanceof Refusal) ? (error.stack ?? error.message) : messageOf(error),
      );
      return undefined;
    }
  }
}
