import { InsertTextMode, type ClientCapabilities, type MarkupKind } from 'vscode-languageserver';
import type { EditorAbilities } from '../features/completion/complete';

/** What the client has said that it can do. What it is silent on, it cannot. */
export interface Abilities {
  readonly completion: EditorAbilities;
  readonly markdownHover: boolean;
  readonly nestedSymbols: boolean;
  readonly laterSymbolKinds: boolean;
  readonly actionLiterals: boolean;
  readonly preparesRename: boolean;
  readonly registersFormatter: boolean;
  readonly appliesEdits: boolean;
  readonly versionedEdits: boolean;
  readonly refreshesHints: boolean;
  readonly hasFolders: boolean;
}

/** The client lists formats in the order of its preference. */
const prefersMarkdown = (formats: readonly MarkupKind[] | undefined): boolean => formats?.[0] === 'markdown';

export function abilitiesOf({ textDocument = {}, workspace = {} }: ClientCapabilities): Abilities {
  const { completion, hover, documentSymbol, codeAction, rename, formatting } = textDocument;
  const snippets = !!completion?.completionItem?.snippetSupport;
  return {
    completion: {
      snippets,
      indents: snippets && completion?.insertTextMode !== InsertTextMode.asIs,
      markdown: prefersMarkdown(completion?.completionItem?.documentationFormat),
      // A client that lists its kinds copes with any other.
      laterKinds: !!completion?.completionItemKind?.valueSet,
    },
    markdownHover: prefersMarkdown(hover?.contentFormat),
    nestedSymbols: !!documentSymbol?.hierarchicalDocumentSymbolSupport,
    laterSymbolKinds: !!documentSymbol?.symbolKind?.valueSet,
    actionLiterals: !!codeAction?.codeActionLiteralSupport,
    preparesRename: !!rename?.prepareSupport,
    registersFormatter: !!formatting?.dynamicRegistration,
    appliesEdits: !!workspace.applyEdit,
    versionedEdits: !!workspace.workspaceEdit?.documentChanges,
    refreshesHints: !!workspace.inlayHint?.refreshSupport,
    hasFolders: !!workspace.workspaceFolders,
  };
}
