import { readFile } from 'node:fs/promises';
import { Uri, workspace, type TextDocument } from 'vscode';
import type { Request } from '../../../server/src/protocol/messages';
import type { Server } from '../server';

/**
 * A document that was edited back to its stored text still counts as unsaved to VS Code, which the server cannot tell.
 * It would write the file, and saving the document would then overwrite that. So such a document is saved first.
 */
export async function saveUnedited(server: Server, request: Request): Promise<void> {
  const unedited = new Map<string, TextDocument>();
  for (const document of workspace.textDocuments)
    if (await isUnedited(document)) unedited.set(String(document.uri), document);
  if (unedited.size === 0) return;
  const result = await server.ask('perform', { ...request, dryRun: true });
  if (result.status !== 'previewed') return;
  for (const { path } of result.diffs) await unedited.get(String(Uri.file(path)))?.save();
}

async function isUnedited(document: TextDocument): Promise<boolean> {
  if (!document.isDirty || document.uri.scheme !== 'file') return false;
  const stored = await readFile(document.fileName, 'utf8').catch(() => undefined);
  return stored !== undefined && normalized(stored) === normalized(document.getText());
}

const normalized = (text: string): string => text.replaceAll(/^\uFEFF|\r/g, '');
