import { t } from '@vscode/l10n';
import {
  commands,
  Disposable,
  env,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type TextDocumentChangeEvent,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import {
  PROMPT_SCHEME,
  type FileLocation,
  type PreviewOptions,
  type Verdict,
} from '../../../server/src/protocol/messages';
import type { Server } from '../server';
import { reporting, reveal } from '../ui';
import type { Verdicts } from '../verdicts';
import { showPage } from '../webviews/page';
import type { Action, State, ToPage, View } from '../webviews/preview/messages';

const VIEW_TYPE = 'dsh.preview';
const NOTE_MS = 3000;

/** The one preview, beside the editor. It follows the preset that is being edited. */
export class PreviewPanel implements Disposable {
  private panel: WebviewPanel | undefined;
  private preset = '';
  private options: PreviewOptions = {};
  /** `of` is the instant preview that it came with; once that differs, the verdict is stale. */
  private verified: { readonly verdict: Verdict; of?: string } | undefined;
  /** The file that a click opened, which is no reason to show another preset. */
  private revealed: string | undefined;
  private shown: string | undefined;
  private updating: Promise<void> = Promise.resolve();
  private isQueued = false;
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
    verdicts: Verdicts,
  ) {
    this.listeners = Disposable.from(
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel, state: State | undefined) => this.restore(panel, state),
      }),
      server.onDidChange((status) => status && this.update()),
      verdicts.onDidVerify(({ preset, verdict }) => this.show(preset, verdict)),
      workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
      window.onDidChangeActiveTextEditor((editor) => server.inBackground(() => this.follow(editor))),
    );
  }

  async show(preset: string, verdict?: Verdict): Promise<void> {
    this.preset = preset;
    this.verified = verdict && { verdict };
    // DSH ran on this machine, with values of its own.
    if (verdict) this.options = {};
    if (!this.panel) this.adopt(createPanel());
    else if (!this.panel.visible) this.panel.reveal(undefined, true);
    await this.update();
  }

  /** The panel stays open, for VS Code to restore. */
  dispose(): void {
    this.listeners.dispose();
  }

  /** VS Code restores a panel when it is first seen, and by then another may have been opened. */
  private restore(panel: WebviewPanel, state: State | undefined): void {
    if (this.panel || !state) return void panel.dispose();
    ({ preset: this.preset, options: this.options } = state);
    this.adopt(panel);
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.webview.onDidReceiveMessage((action: Action) => reporting(() => this.act(action)));
    panel.onDidChangeViewState(() => this.update());
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.options = {};
    });
    showPage(panel.webview, this.context.extensionUri, 'preview');
  }

  private async act(action: Action): Promise<unknown> {
    const { preset, options } = this;
    switch (action.kind) {
      case 'reveal':
        return this.goTo(action.at);
      case 'verify':
        return commands.executeCommand('dsh.verify', { preset });
      case 'compare':
        return commands.executeCommand('dsh.comparePresets', { preset });
      case 'copy':
        await env.clipboard.writeText(action.text);
        return window.setStatusBarMessage(t('The prompt is copied.'), NOTE_MS);
      case 'choose':
        this.options = {
          ...options,
          ...action.options,
          variables: { ...options.variables, ...action.options.variables },
        };
        break;
      case 'dismiss-verdict':
        this.verified = undefined;
        break;
      case 'ready':
        this.shown = undefined;
    }
    return this.update();
  }

  /** In an editor that already shows the file, and otherwise anywhere but on top of the preview. */
  private goTo(at: FileLocation): Promise<void> {
    this.revealed = Uri.file(at.path).fsPath;
    const showing = window.visibleTextEditors.find(({ document }) => document.uri.fsPath === this.revealed);
    const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel?.viewColumn);
    return reveal(at, { viewColumn: showing?.viewColumn ?? other?.viewColumn ?? ViewColumn.Beside });
  }

  private onEdit({ document, contentChanges }: TextDocumentChangeEvent): void {
    if (!this.panel || contentChanges.length === 0 || !['file', PROMPT_SCHEME].includes(document.uri.scheme)) return;
    this.verified = undefined;
    // Sooner than the server's own notice, which waits for a pause; but after the edit is on its way to the server.
    setTimeout(() => this.update());
  }

  private async follow(editor: TextEditor | undefined): Promise<void> {
    if (!this.panel?.visible || editor?.document.uri.scheme !== 'file') return;
    const path = editor.document.uri.fsPath;
    if (path === this.revealed) return;
    this.revealed = undefined;
    const { preset } = await this.server.ask('whatIs', { path, line: editor.selection.active.line });
    if (preset && preset !== this.preset) await this.show(preset);
  }

  /** One at a time, and however many changes come meanwhile, one more. */
  private update(): Promise<void> {
    if (this.isQueued || !this.panel?.visible) return this.updating;
    this.isQueued = true;
    return (this.updating = this.updating.then(async () => {
      this.isQueued = false;
      this.post(await this.view().catch((error: Error) => ({ problem: error.message })));
    }));
  }

  private async view(): Promise<View> {
    const { server, preset, options, verified } = this;
    const [preview, known] = await Promise.all([server.ask('preview', { preset, ...options }), server.ask('releases')]);
    const current = JSON.stringify(preview);
    if (verified && (verified.of ??= current) !== current && this.verified === verified) this.verified = undefined;
    const { release, installation } = server.status ?? {};
    return {
      preview,
      verdict: this.verified === verified ? verified?.verdict : undefined,
      releases: [...new Set([...known, installation?.version ?? [], release ?? [], preview.release].flat())],
      canVerify: !!installation && workspace.isTrusted,
    };
  }

  private post(view: View): void {
    const message: ToPage = { view, state: { preset: this.preset, options: this.options } };
    const text = JSON.stringify(message);
    if (!this.panel || text === this.shown) return;
    this.shown = text;
    if ('preview' in view) this.panel.title = t('Preview: {0}', view.preview.name);
    void this.panel.webview.postMessage(message);
  }
}

function createPanel(): WebviewPanel {
  const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  const abilities = { retainContextWhenHidden: true, enableFindWidget: true };
  return window.createWebviewPanel(VIEW_TYPE, t('Preview'), place, abilities);
}
