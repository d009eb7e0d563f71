import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createMessageConnection } from 'vscode-languageserver/node';
import { CLI } from './places';

export const uriOf = (path) => pathToFileURL(path).href;

const CAPABILITIES = {
  workspace: { configuration: true, applyEdit: true },
  textDocument: {
    publishDiagnostics: { relatedInformation: true },
    completion: {
      completionItem: { snippetSupport: true, documentationFormat: ['markdown'] },
      completionItemKind: { valueSet: [] },
    },
    hover: { contentFormat: ['markdown'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: { valueSet: [] } },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
    rename: { prepareSupport: true },
  },
};

/** Any language server over stdio, as an editor sees it. */
export class LspClient {
  /** The latest for each URI. */
  diagnostics = new Map();
  /** Errors that the server logged, and messages that it showed. */
  messages = [];
  private documents = new Map();
  private waiters = new Set();

  static ours({ options: { home, installation, target } }, options = {}, setting = {}) {
    return new LspClient().start([CLI, 'lsp', '--stdio'], {
      initializationOptions: { home, installation, target, ...options },
      ...setting,
    });
  }

  async start(args, setting) {
    return this.spawn(args, setting).initialize(setting);
  }

  spawn(args, { env, settings = () => null } = {}) {
    this.process = spawn(process.execPath, args, {
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const connection = (this.connection = createMessageConnection(this.process.stdout, this.process.stdin));
    connection.onRequest((method, params) => {
      if (method === 'workspace/configuration') return params.items.map(({ section }) => settings(section));
      return method === 'workspace/applyEdit' ? { applied: !!this.apply(params.edit) } : null;
    });
    connection.onNotification((method, params) => {
      if (method === 'textDocument/publishDiagnostics') this.diagnostics.set(params.uri, params.diagnostics);
      if (method === 'window/showMessage' || (method === 'window/logMessage' && params.type === 1))
        this.messages.push(params.message);
      for (const waiter of this.waiters) waiter(method, params);
    });
    connection.onClose(() => connection.dispose());
    this.process.stdin.on('error', () => {});
    connection.listen();
    return this;
  }

  async initialize({ initializationOptions, workspaceFolders, capabilities = CAPABILITIES } = {}) {
    const params = { processId: process.pid, rootUri: null, workspaceFolders, capabilities, initializationOptions };
    this.offered = (await this.request('initialize', params)).capabilities;
    this.notify('initialized', {});
    return this;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    // A test may end, and stop the server, before its last edit is written.
    this.connection.sendNotification(method, params).catch(() => undefined);
  }

  query(name, params) {
    return this.request('dsh/query', { name, params });
  }

  /** A request about a document, such as `hover`. */
  ask(feature, path, params = {}) {
    return this.request(`textDocument/${feature}`, { textDocument: { uri: uriOf(path) }, ...params });
  }

  open(path, text = readFileSync(path, 'utf8')) {
    const uri = uriOf(path);
    this.documents.set(uri, TextDocument.create(uri, 'yaml', 1, text));
    this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 1, text } });
  }

  close(path) {
    this.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }

  document(path) {
    return this.documents.get(uriOf(path));
  }

  /** Where `text` first stands in an open document. */
  positionOf(path, text) {
    return this.document(path).positionAt(this.document(path).getText().indexOf(text));
  }

  change(path, range, text) {
    this.edit(uriOf(path), [{ range, text }]);
  }

  replace(path, before, after) {
    const start = this.positionOf(path, before);
    const end = this.document(path).positionAt(this.document(path).offsetAt(start) + before.length);
    this.change(path, { start, end }, after);
  }

  apply({ changes = {}, documentChanges = [] }) {
    const versioned = documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits]);
    for (const [uri, edits] of [...Object.entries(changes), ...versioned]) {
      if (!this.documents.has(uri)) this.open(fileURLToPath(uri));
      this.edit(uri, [{ text: TextDocument.applyEdits(this.documents.get(uri), edits) }]);
    }
    return true;
  }

  /** The next notification of this kind that `accepts` takes. */
  next(wanted, accepts = () => true) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No matching ${wanted}`)), 60_000).unref();
      const waiter = (method, params) => {
        if (method !== wanted || !accepts(params)) return;
        clearTimeout(timer);
        this.waiters.delete(waiter);
        resolve(params);
      };
      this.waiters.add(waiter);
    });
  }

  async nextDiagnostics(path, accepts = () => true) {
    const uri = uriOf(path);
    return (
      await this.next('textDocument/publishDiagnostics', (params) => params.uri === uri && accepts(params.diagnostics))
    ).diagnostics;
  }

  stop() {
    this.connection.dispose();
    this.process.kill();
  }

  private edit(uri, contentChanges) {
    const document = this.documents.get(uri);
    TextDocument.update(document, contentChanges, document.version + 1);
    this.notify('textDocument/didChange', { textDocument: { uri, version: document.version }, contentChanges });
  }
}
