import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Position, Range, SelectionRange, TextEdit } from 'vscode-languageserver-types';
import { YAMLFormatter } from 'yaml-language-server/out/src/languageservice/services/yamlFormatter.js';
import { YamlRename } from 'yaml-language-server/out/src/languageservice/services/yamlRename.js';
import { getSelectionRanges } from 'yaml-language-server/out/src/languageservice/services/yamlSelectionRanges.js';
import type { SourceFile } from '../yaml/source-file';

// The one adapter to yaml-language-server, for what is generic in YAML. It is a bundle of its own, loaded on first use.

let version = 0;

/** It caches a parse by URI and version, so each call is a new version of one document. Positions are the file's own. */
const documentOf = (file: SourceFile): TextDocument =>
  Object.assign(TextDocument.create('file:///generic.yaml', 'yaml', ++version, file.text), {
    positionAt: (offset: number) => file.positionAt(offset),
    offsetAt: (position: Position) => file.offsetAt(position),
  });

export async function format(file: SourceFile, tabSize: number): Promise<string> {
  // Long prompts and `!!js` must not be folded.
  const options = { tabSize, insertSpaces: true, singleQuote: true, bracketSpacing: true, printWidth: 100_000 };
  const [edit] = await new YAMLFormatter().format(documentOf(file), options);
  return edit?.newText ?? file.text;
}

export function selectionRanges(file: SourceFile, positions: Position[]): SelectionRange[] {
  return getSelectionRanges(documentOf(file), positions);
}

export function anchorAt(file: SourceFile, position: Position): Range | null {
  const document = documentOf(file);
  return new YamlRename().prepareRename(document, { textDocument: document, position });
}

export function renameAnchor(
  file: SourceFile,
  position: Position,
  newName: string,
): { edits: TextEdit[]; text: string } {
  const document = documentOf(file);
  const renamed = new YamlRename().doRename(document, { textDocument: document, position, newName });
  const edits = renamed?.changes?.[document.uri] ?? [];
  return { edits, text: TextDocument.applyEdits(document, edits) };
}
