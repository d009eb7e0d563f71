import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type Position,
  type TextDocumentIdentifier,
  type TextDocuments,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { messageOf, Refusal } from '../base/refusal';
import type { Document } from '../features/language/document';
import type { Mount } from '../model/rows/mount';
import { PROMPT_SCHEME, REFUSED, SECTION_AUTHORITY, type InitializationOptions } from '../protocol/messages';
import type { Workspace } from '../workspace/workspace';
import { SourceFile } from '../yaml/source-file';
import { abilitiesOf } from './abilities';
import { Uris } from './uris';

type Handler<Params, Answer> = (params: Params, token: CancellationToken) => Promise<Awaited<Answer>>;

const cancelled = (): Error => new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');

/** What every handler needs. */
export class Context {
  readonly uris = new Uris();
  phase: 'starting' | 'running' | 'shut-down' = 'starting';
  can = abilitiesOf({});
  options: InitializationOptions = {};

  constructor(
    readonly connection: Connection,
    readonly documents: TextDocuments<TextDocument>,
    readonly workspace: Workspace,
  ) {}

  document({ uri }: TextDocumentIdentifier): Document | undefined {
    const path = this.uris.pathOf(uri);
    return path === undefined ? undefined : this.workspace.document(path);
  }

  /** A client may refuse any request of ours, and a rejection that nobody handles would end the process. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.connection.console.warn(messageOf(error)));
  }

  /** Makes a handler for a request, which fails with the codes that the protocol has for each cause. */
  serving<Params, Answer>(handle: (params: Params, token: CancellationToken) => Answer): Handler<Params, Answer> {
    return async (params: Params, token: CancellationToken): Promise<Awaited<Answer>> => {
      if (this.phase === 'starting') throw new ResponseError(ErrorCodes.ServerNotInitialized, 'Not initialized.');
      if (this.phase === 'shut-down') throw new ResponseError(ErrorCodes.InvalidRequest, 'Shut down.');
      if (token.isCancellationRequested) throw cancelled();
      try {
        return await handle(params, token);
      } catch (error) {
        if (token.isCancellationRequested) throw cancelled();
        // A refusal's message goes to the user as it is, without the wrapping that a crash gets.
        throw error instanceof Refusal ? new ResponseError(REFUSED, error.message) : error;
      }
    };
  }

  /** The same for a request about a place in one of DSH's files. Other files get no answer. */
  at<Params extends { textDocument: TextDocumentIdentifier; position?: Position }, Answer>(
    handle: (document: Document, offset: number, params: Params) => Answer,
  ): Handler<Params, NonNullable<Answer> | null> {
    return this.serving((params: Params) => {
      const document = this.document(params.textDocument);
      return (
        (document && handle(document, params.position ? document.file.offsetAt(params.position) : 0, params)) ?? null
      );
    });
  }

  /** A prompt that is open as a document of its own, with the rows that give it its variables. */
  prompt(uri: string): { file: SourceFile; mount: Mount; isSection: boolean } | undefined {
    const text = uri.startsWith(PROMPT_SCHEME) ? this.documents.get(uri)?.getText() : undefined;
    if (text === undefined) return undefined;
    const home = this.workspace.home();
    const { authority, query } = URI.parse(uri);
    const isSection = authority === SECTION_AUTHORITY;
    const preset = isSection ? undefined : home.find(query);
    return { file: new SourceFile('', text), mount: (preset ?? home.host).mount, isSection };
  }
}
