import { t } from '@vscode/l10n';
import type { Position, RenameParams, TextEdit, WorkspaceEdit } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { Draft } from '../edits/draft';
import type { Document } from '../features/language/document';
import { renaming } from '../features/language/navigation';
import { keepsMeaning } from '../features/language/same-meaning';
import type { Context } from './context';
import { editsBetween, inDocuments, workspaceEdit } from './edits';
import { genericYaml, isSmallEnough, isYaml, suitsGenericYaml } from './load-generic-yaml';

export function rename(
  document: Document,
  offset: number,
  { textDocument, position, newName }: RenameParams,
  context: Context,
): WorkspaceEdit | undefined {
  const ofId = renaming(document, offset);
  if (!ofId) return inDocuments([[textDocument.uri, renameAnchor(document, position, newName.trim())]], context);
  const draft = new Draft(document.home);
  ofId.apply(draft, newName.trim());
  return workspaceEdit(draft.changes, context);
}

function checkSize(document: Document): void {
  if (!isSmallEnough(document))
    throw new Refusal(t('This file is too large, or has too many aliases, to format it or to rename an anchor.'));
}

function renameAnchor(document: Document, position: Position, name: string): TextEdit[] {
  const { file } = document;
  checkSize(document);
  if (!suitsGenericYaml(document) || !genericYaml().anchorAt(file, position))
    throw new Refusal(t('Only an id or an anchor can be renamed.'));
  if (!/^[^\s,[\]{}]+$/.test(name)) throw new Refusal(t("An anchor's name has no spaces, commas or brackets."));
  const { edits, text } = genericYaml().renameAnchor(file, position, name);
  if (!keepsMeaning(file, text))
    throw new Refusal(t('That name would change what the file means, or the file has a syntax error.'));
  return edits;
}

export async function format(document: Document, tabSize: number): Promise<TextEdit[]> {
  const { file } = document;
  if (!isYaml(document) || file.yaml.problems.length > 0) return [];
  checkSize(document);
  const text = (await genericYaml().format(file, tabSize)).replaceAll(/\r?\n/g, file.eol);
  return text !== file.text && keepsMeaning(file, text) ? editsBetween(file, text) : [];
}
