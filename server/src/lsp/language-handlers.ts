import type { ServerCapabilities } from 'vscode-languageserver';
import { complete, opensList } from '../features/completion/complete';
import { gateHints, lenses } from '../features/language/annotations';
import { hover } from '../features/language/hover';
import { definitions, links, references, renaming } from '../features/language/navigation';
import { flattened, homeSymbols, outline } from '../features/language/symbols';
import { completePrompt } from '../features/prompt-document';
import { rangeOf } from '../yaml/source-file';
import type { Abilities } from './abilities';
import type { Context } from './context';
import { genericYaml, suitsGenericYaml } from './load-generic-yaml';

export const languageCapabilities = (can: Abilities): ServerCapabilities => ({
  completionProvider: { triggerCharacters: ['{', '@', '/', '!', "'", '"', ' '] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: can.preparesRename ? { prepareProvider: true } : true,
  documentFormattingProvider: !can.registersFormatter,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  documentLinkProvider: {},
  inlayHintProvider: true,
  codeLensProvider: {},
  selectionRangeProvider: true,
});

export function registerLanguageHandlers(context: Context): void {
  const { connection, workspace, uris } = context;

  connection.onCompletion(
    context.serving(({ textDocument, position, context: trigger }) => {
      const prompt = context.prompt(textDocument.uri);
      if (prompt) return completePrompt(prompt.file, prompt.file.offsetAt(position), prompt.mount);
      const document = context.document(textDocument);
      if (!document) return null;
      const offset = document.file.offsetAt(position);
      if (trigger?.triggerCharacter && !opensList(document.file, offset)) return null;
      const items = complete(document, offset, {
        ...context.can.completion,
        suggestCommand: context.options.isOurClient ? 'editor.action.triggerSuggest' : undefined,
      });
      // Typing on into a folder brings other items, so the editor must ask again.
      return items.some(({ label }) => label.endsWith('/')) ? { isIncomplete: true, items } : items;
    }),
  );
  connection.onHover(context.at((document, offset) => hover(document, offset, context.can.markdownHover)));
  connection.onDefinition(context.at((document, offset) => uris.locations(definitions(document, offset))));
  connection.onReferences(
    context.at((document, offset, { context: wishes }) =>
      uris.locations(references(document, offset, wishes?.includeDeclaration)),
    ),
  );
  connection.onDocumentSymbol(
    context.at((document, _offset, { textDocument: { uri } }) => {
      const symbols = outline(document, context.can.laterSymbolKinds);
      return context.can.nestedSymbols ? symbols : flattened(symbols, uri);
    }),
  );
  connection.onWorkspaceSymbol(
    context.serving(({ query }) =>
      homeSymbols(workspace.home(), query).flatMap(({ at, ...symbol }) =>
        uris.locations([at]).map((location) => ({ ...symbol, location })),
      ),
    ),
  );
  connection.onDocumentLinks(
    context.at((document) => links(document).map(({ at, path }) => ({ range: rangeOf(at), target: uris.uriOf(path) }))),
  );
  connection.languages.inlayHint.on(
    context.at((document, _offset, { range }) =>
      gateHints(document).filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line),
    ),
  );
  connection.onCodeLens(context.at((document) => (context.options.isOurClient ? lenses(document) : [])));
  connection.onSelectionRanges(
    context.at((document, _offset, { positions }) =>
      suitsGenericYaml(document) ? genericYaml().selectionRanges(document.file, positions) : null,
    ),
  );
  connection.onDocumentFormatting(
    context.at(async (document, _offset, { options }) =>
      (await import('./rewriting')).format(document, options.tabSize),
    ),
  );

  connection.onPrepareRename(
    context.at((document, offset, { position }) => {
      const id = renaming(document, offset)?.at;
      if (id) return { range: rangeOf(id), placeholder: String(id.value) };
      return suitsGenericYaml(document) ? genericYaml().anchorAt(document.file, position) : null;
    }),
  );
  connection.onRenameRequest(
    context.at(async (document, offset, params) =>
      (await import('./rewriting')).rename(document, offset, params, context),
    ),
  );
}
