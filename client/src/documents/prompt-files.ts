import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import {
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  Uri,
  workspace,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from 'vscode';
import { PROMPT_SCHEME, SECTION_AUTHORITY } from '../../../server/src/protocol/messages';
import type { App } from '../app';

export const promptUri = (preset: string): Uri =>
  Uri.from({ scheme: PROMPT_SCHEME, path: `/${basename(preset)}.prompt.md`, query: preset });

export const sectionUri = (section: string): Uri =>
  Uri.from({ scheme: PROMPT_SCHEME, authority: SECTION_AUTHORITY, path: `/${basename(section)}.md`, query: section });

const refuse = (): never => {
  throw FileSystemError.NoPermissions(t('A prompt lives in its preset, and can only be edited here.'));
};

/**
 * Each preset's prompt, and each prompt section's body, as a Markdown file. Its time changes with its text, so VS Code
 * reloads it after an edit in the YAML, and asks before a save would overwrite one.
 */
export class PromptFiles implements FileSystemProvider, Disposable {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly known = new Map<string, { text: string; mtime: number }>();
  private readonly listeners: Disposable;

  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(private readonly app: App) {
    this.listeners = Disposable.from(
      this.changed,
      workspace.registerFileSystemProvider(PROMPT_SCHEME, this, { isCaseSensitive: true }),
      app.server.onDidChange(() => {
        for (const { uri } of workspace.textDocuments) if (uri.scheme === PROMPT_SCHEME) void this.follow(uri);
      }),
    );
  }

  async stat(uri: Uri): Promise<FileStat> {
    if (uri.path === '/') return { type: FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const { text, mtime } = await this.load(uri);
    return { type: FileType.File, ctime: 0, mtime, size: Buffer.byteLength(text) };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from((await this.load(uri)).text);
  }

  async writeFile(uri: Uri, content: Uint8Array): Promise<void> {
    const [text, replacing] = [new TextDecoder().decode(content), this.known.get(String(uri))?.text];
    await this.app.changes.make(
      uri.authority === SECTION_AUTHORITY
        ? { name: 'editPromptEntry', args: { kind: 'section', id: uri.query, body: text, was: { body: replacing } } }
        : { name: 'setPrompt', args: { preset: uri.query, text, replacing } },
    );
  }

  watch(): Disposable {
    return Disposable.from();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async textOf({ authority, query }: Uri): Promise<string | null | undefined> {
    const { server } = this.app;
    if (authority === SECTION_AUTHORITY) return server.ask('promptSectionBody', { section: query });
    return (await server.ask('preset', { preset: query })).prompt;
  }

  private async load(uri: Uri): Promise<{ text: string; mtime: number }> {
    const prompt = await this.textOf(uri).catch((error: Error) => {
      throw FileSystemError.FileNotFound(error.message);
    });
    const last = this.known.get(String(uri));
    const current = last?.text === (prompt ?? '') ? last : { text: prompt ?? '', mtime: Date.now() };
    this.known.set(String(uri), current);
    return current;
  }

  private async follow(uri: Uri): Promise<void> {
    const last = this.known.get(String(uri));
    const current = await this.load(uri).catch(() => last);
    if (current !== last) this.changed.fire([{ type: FileChangeType.Changed, uri }]);
  }
}
