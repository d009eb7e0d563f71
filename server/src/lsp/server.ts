import { t } from '@vscode/l10n';
import {
  DocumentFormattingRequest,
  ErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type CancellationToken,
  type Connection,
  type InitializeParams,
  type InitializeResult,
  type WorkspaceFoldersChangeEvent,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { messageOf } from '../base/refusal';
import { speak } from '../disk/translations';
import { textOf, type FileChange } from '../edits/plan';
import { LANGUAGE_ID, QUERY, type InitializationOptions, type Query } from '../protocol/messages';
import type { Asker } from '../workspace/queries';
import type { Workspace } from '../workspace/workspace';
import { abilitiesOf } from './abilities';
import { actionCapabilities, registerActionHandlers } from './action-handlers';
import { Context } from './context';
import { languageCapabilities, registerLanguageHandlers } from './language-handlers';
import { Refresher } from './refresher';

const LISTS = new Set(['patches', 'ignoredRules']);

/** Wires a workspace to a connection. Flags that the workspace was made with stand where the client says nothing. */
export class Server {
  private readonly context: Context;
  private readonly refresher: Refresher;
  private readonly flags: Workspace['options'];
  /** The URIs of the editor's folders. Sessions are taken to work in the first. */
  private folders: string[] = [];

  constructor(connection: Connection, workspace: Workspace) {
    this.context = new Context(connection, new TextDocuments(TextDocument), workspace);
    this.refresher = new Refresher(this.context);
    this.flags = workspace.options;
  }

  listen(): void {
    const { context } = this;
    const { connection, documents, workspace, uris } = context;
    workspace.files.watch(
      () => this.followDisk(),
      (folder) => this.warnOfWatchers(folder),
    );
    workspace.editInEditor = (changes) => this.editInEditor(changes);
    // Notifications are dropped before the start and after the shutdown.
    const heeding =
      <Params>(handle: (params: Params) => unknown) =>
      (params: Params): void =>
        void (context.phase === 'running' && handle(params));
    connection.onInitialize((params) => this.initialize(params));
    connection.onInitialized(heeding(() => this.context.inBackground(this.begin())));
    connection.onShutdown(() => this.shutDown());
    connection.onDidChangeConfiguration(
      heeding(({ settings }) => {
        if (settings?.dsh) this.configure({ ...context.options, ...settings.dsh });
        this.refresher.refreshEverything();
      }),
    );
    documents.onDidOpen(heeding(({ document }) => this.open(document.uri)));
    documents.onDidChangeContent(heeding(({ document }) => this.follow(document.uri, document.getText())));
    documents.onDidClose(heeding(({ document }) => this.close(document.uri)));
    // Not every file system reports changes.
    documents.onDidSave(
      heeding(
        ({ document }) => workspace.files.refresh([uris.pathOf(document.uri) ?? []].flat()) && this.refresher.refresh(),
      ),
    );
    connection.onRequest(
      QUERY,
      context.serving((query: Query, token) => this.answer(query, token)),
    );
    registerLanguageHandlers(context);
    registerActionHandlers(context, () => this.followDisk());
    documents.listen(connection);
    connection.listen();
  }

  private initialize(params: InitializeParams): InitializeResult {
    const { context } = this;
    const { capabilities: client, initializationOptions, workspaceFolders, rootUri, locale } = params;
    if (context.phase !== 'starting') throw new ResponseError(ErrorCodes.InvalidRequest, 'Already initialized.');
    if (locale) speak(locale);
    context.can = abilitiesOf(client);
    this.folders = workspaceFolders?.length ? workspaceFolders.map(({ uri }) => uri) : [rootUri ?? []].flat();
    this.configure(initializationOptions ?? {});
    context.phase = 'running';
    const capabilities = {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true } as const,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      ...languageCapabilities(context.can),
      ...actionCapabilities(context.can),
    };
    return { capabilities, serverInfo: { name: 'dsh-preset', version } };
  }

  private shutDown(): void {
    this.context.phase = 'shut-down';
    this.context.workspace.files.close();
    this.refresher.stop();
  }

  private changeFolders({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const kept = this.folders.filter((folder) => !removed.some(({ uri }) => uri === folder));
    this.folders = [...kept, ...added.map(({ uri }) => uri)];
    this.configure(this.context.options);
    this.refresher.refreshEverything();
  }

  private configure(options: InitializationOptions): void {
    const { isOurClient: _isOurClient, isTrusted: _isTrusted, ...chosen } = (this.context.options = options);
    // Other editors pass settings on unchecked, so a list may come as one item, and a version as a number.
    const given = Object.entries(chosen)
      .filter(([, value]) => value !== '' && value !== null && value !== undefined)
      .map(([name, value]) => [name, LISTS.has(name) ? [value].flat().map(String) : String(value)]);
    const project = this.folders[0] && this.context.uris.pathOf(this.folders[0]);
    this.context.workspace.configure({ ...this.flags, project, ...Object.fromEntries(given) });
  }

  private async begin(): Promise<void> {
    const { connection, workspace, options, can } = this.context;
    if (can.hasFolders) connection.workspace.onDidChangeWorkspaceFolders((change) => this.changeFolders(change));
    // Skills are Markdown, and other YAML has formatters of its own.
    const files = options.isOurClient ? { language: LANGUAGE_ID } : { pattern: '**/*.{yml,yaml}' };
    if (can.registersFormatter)
      this.context.inBackground(
        connection.client.register(DocumentFormattingRequest.type, {
          documentSelector: [{ scheme: 'file', ...files }],
        }),
      );
    this.refresher.afterPause();
    const notice = await workspace.recover().catch(messageOf);
    if (notice) await connection.window.showWarningMessage(notice);
  }

  /**
   * A file's problems move to the URI that its editor has for it. The old one is cleared first, since the editor may
   * take both for one file.
   */
  private open(uri: string): void {
    const former = this.context.uris.open(uri);
    if (former && former !== uri) this.refresher.publisher.checkNow(former);
  }

  private close(uri: string): void {
    const { uris, documents } = this.context;
    const path = uris.pathOf(uri);
    this.follow(uri, undefined);
    uris.close(uri);
    if (!path || uris.uriOf(path) === uri) return;
    this.refresher.publisher.checkNow(uri);
    // It may be open under another spelling too.
    const other = documents.get(uris.uriOf(path));
    if (other) this.follow(other.uri, other.getText());
  }

  private follow(uri: string, text: string | undefined): void {
    const path = this.context.uris.pathOf(uri);
    const hasChanged = !!path && this.context.workspace.files.setOpenText(path, text);
    if (text !== undefined) this.refresher.publisher.checkNow(uri);
    // Merely opening a file must not refresh the views: a tree that is refreshing loses clicks.
    this.refresher.afterPause(hasChanged);
  }

  /**
   * A rename that changes only case leaves a document open under its old URI. VS Code reloads a document whose file has
   * changed. Other editors may keep the old text, and our ranges and edits must fit that.
   */
  private followDisk(): void {
    const { documents, uris, workspace, options } = this.context;
    for (const document of documents.all()) {
      const before = uris.pathOf(document.uri);
      uris.open(document.uri);
      const path = uris.pathOf(document.uri);
      if (!before || !path) continue;
      if (path !== before) workspace.files.setOpenText(before, undefined);
      if (path !== before || !options.isOurClient) workspace.files.setOpenText(path, document.getText());
    }
    this.refresher.refresh();
  }

  private warnOfWatchers(folder: string): void {
    const message = t(
      'The system has no file watchers left, so changes that other programs make in {0} and elsewhere go unseen. Raise its limit, and restart the language server.',
      folder,
    );
    // Folders are first looked at before the client may be sent a request.
    void this.context.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }

  private async editInEditor(changes: readonly FileChange[]): Promise<boolean> {
    const { connection, workspace, can } = this.context;
    const edit = (await import('./edits')).workspaceEdit(changes, this.context);
    // The user may have typed on while the writer waited for a lock.
    const isCurrent = changes.every(({ path, before }) => workspace.files.read(path)?.text === textOf(before));
    return !!edit && isCurrent && can.appliesEdits && (await connection.workspace.applyEdit(edit)).applied;
  }

  private async answer({ name, params }: Query, token: CancellationToken): Promise<unknown> {
    const { workspace, options } = this.context;
    const { QUERIES } = await import('../workspace/queries');
    if (!Object.hasOwn(QUERIES, name)) throw new ResponseError(ErrorCodes.InvalidParams, `Unknown query ${name}.`);
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const asker: Asker = {
      signal: controller.signal,
      isTrusted: !!options.isTrusted,
      isChecking: !this.refresher.publisher.hasCheckedHome,
      showChanges: () => this.followDisk(),
      showLearning: (learning) => this.refresher.showLearning(learning),
    };
    return (QUERIES[name] as (...args: unknown[]) => unknown)(workspace, params, asker);
  }
}
