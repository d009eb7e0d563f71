import { t } from '@vscode/l10n';
import {
  CancellationError,
  commands,
  Disposable,
  env,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type WebviewPanel,
} from 'vscode';
import type { Operation, Subject } from '../../../server/src/protocol/messages';
import type { Changes } from '../changes';
import type { Server } from '../server';
import { offer, reporting, reveal } from '../ui';
import { showPage } from '../webviews/page';
import {
  COMMANDS,
  QUERIES,
  saving,
  subjectOf,
  type Draft,
  type FromPage,
  type ToPage,
} from '../webviews/prompt-profiles/messages';

const VIEW_TYPE = 'dsh.promptProfiles';

/** The number is the version of what is stored. */
const draftsKey = (patchPath: string): string => `promptDrafts.1:${patchPath}`;

/** The visual editor over the prompt sections and profiles in the patch of the profile in use. */
export class PromptProfilesPanel implements Disposable {
  private panel: WebviewPanel | undefined;
  /** What to show once the page has loaded. */
  private wanted: Subject | undefined;
  private patchPath: string | undefined;
  private shown = '';
  /** Changes are made one at a time, in the order that the user made them. */
  private queue: Promise<unknown> = Promise.resolve();
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
    private readonly changes: Changes,
  ) {
    this.listeners = Disposable.from(
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        // VS Code restores a panel when it is first seen, and by then another may have been opened.
        deserializeWebviewPanel: async (panel, state: Subject | undefined) =>
          this.panel ? panel.dispose() : this.adopt(panel, state ?? {}),
      }),
      server.onDidChange((status) => status && this.panel && server.inBackground(() => this.update())),
    );
  }

  show(subject: Subject): void {
    if (this.panel) {
      this.panel.reveal();
      return this.follow(subject);
    }
    const abilities = { retainContextWhenHidden: true };
    this.adopt(window.createWebviewPanel(VIEW_TYPE, t('Prompt Profiles'), ViewColumn.Active, abilities), subject);
  }

  /** Selects something, if the editor is open. */
  follow(subject: Subject): void {
    if (this.wanted) this.wanted = subject;
    else this.post({ kind: 'select', subject });
  }

  /** The panel stays open, for VS Code to restore. */
  dispose(): void {
    this.listeners.dispose();
  }

  private adopt(panel: WebviewPanel, subject: Subject): void {
    this.panel = panel;
    this.wanted = subject;
    panel.webview.onDidReceiveMessage((message: FromPage) => reporting(() => this.receive(message)));
    panel.onDidDispose(() => {
      this.panel = undefined;
      void reporting(() => this.saveDrafts());
    });
    showPage(panel.webview, this.context.extensionUri, 'prompt-profiles');
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async update(): Promise<void> {
    const overview = await this.server.ask('promptProfiles');
    const { patchPath } = overview;
    // What was typed for one patch must not be saved into another.
    if (patchPath !== this.patchPath) this.post({ kind: 'drafts', drafts: this.draftsFor(patchPath) });
    this.patchPath = patchPath;
    const shown = JSON.stringify(overview);
    this.post(shown === this.shown ? { kind: 'changed' } : { kind: 'changed', overview });
    this.shown = shown;
  }

  private async receive(message: FromPage): Promise<unknown> {
    switch (message.kind) {
      case 'ready':
        [this.shown, this.patchPath] = ['', undefined];
        await this.update();
        this.post({ kind: 'select', subject: this.wanted ?? {} });
        return (this.wanted = undefined);
      case 'drafts':
        return this.patchPath && this.keep(this.patchPath, message.drafts);
      case 'reveal':
        return reveal(message.at, { viewColumn: ViewColumn.Beside });
      case 'save':
        return this.patchPath && (await workspace.openTextDocument(this.patchPath)).save();
      case 'copy':
        return env.clipboard.writeText(message.text);
      case 'choose':
        return this.post({ kind: 'samples', variables: message.options.variables });
      case 'command':
        return COMMANDS.includes(message.name) && commands.executeCommand(`dsh.${message.name}`, message.subject);
      case 'ask': {
        if (!QUERIES.includes(message.name)) return undefined;
        const ask = this.server.ask.bind(this.server) as (name: string, params: unknown) => Promise<unknown>;
        return this.reply(message.id, ask(message.name, message.params));
      }
      case 'perform':
        return this.reply(message.id, this.perform(message.operation));
    }
  }

  private async reply(id: number, answer: Promise<unknown>): Promise<void> {
    try {
      this.post({ kind: 'reply', id, value: await answer });
    } catch (error) {
      this.post({ kind: 'reply', id, error: error instanceof CancellationError ? '' : (error as Error).message });
    }
  }

  /** The page has the new state before it hears that its change is made. */
  private perform(operation: Operation): Promise<unknown> {
    const made = this.queue.then(() => this.changes.make(operation).finally(() => this.update()));
    this.queue = made.catch(() => undefined);
    return made;
  }

  private draftsFor(patchPath: string): readonly Draft[] {
    return this.context.workspaceState.get(draftsKey(patchPath), []);
  }

  private async keep(patchPath: string, drafts: readonly Draft[]): Promise<void> {
    await this.context.workspaceState.update(draftsKey(patchPath), drafts.length > 0 ? drafts : undefined);
  }

  /** Saves what was typed just before the editor closed. What cannot be saved is there when it opens again. */
  private async saveDrafts(): Promise<void> {
    const { patchPath } = this;
    if (!patchPath || this.draftsFor(patchPath).length === 0) return;
    const left: Draft[] = [];
    for (const draft of this.draftsFor(patchPath)) await this.perform(saving(draft)).catch(() => left.push(draft));
    await this.keep(patchPath, left);
    if (!left[0]) return;
    const { kind, entry } = left[0];
    offer(
      window.showWarningMessage,
      t('What you typed in "{0}" could not be saved. The editor has kept it.', entry.title),
      {
        [t('Open')]: () => this.show(subjectOf(kind, entry.key)),
      },
    );
  }
}
