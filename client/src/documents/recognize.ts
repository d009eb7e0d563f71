import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import { languages, workspace, type Disposable, type TextDocument } from 'vscode';
import { LANGUAGE_ID } from '../../../server/src/protocol/messages';
import type { Server } from '../server';
import { likelyHome } from '../settings';

const PATCH_TEXT = /['"]@deepseek-ai\/|^- insert:/m;

/** Starts the server for the first file that looks like DSH's, and gives our language to patches of any name. */
export function recognizeDocuments(server: Server): Disposable {
  const seen = new WeakSet<TextDocument>();
  const recognize = (document: TextDocument): Promise<void> =>
    server.inBackground(async () => {
      const { uri, languageId } = document;
      if (uri.scheme !== 'file' || !(server.isStarted || looksLikeOurs(document))) return;
      await server.start();
      // Once only, so that the user can choose another language.
      if (languageId !== 'yaml' || seen.has(document)) return;
      seen.add(document);
      if ((await server.ask('whatIs', { path: uri.fsPath })).role === 'patch')
        await languages.setTextDocumentLanguage(document, LANGUAGE_ID);
    });
  workspace.textDocuments.forEach(recognize);
  return workspace.onDidOpenTextDocument(recognize);
}

function looksLikeOurs(document: TextDocument): boolean {
  const { languageId, fileName } = document;
  if (languageId === LANGUAGE_ID || (languageId === 'yaml' && PATCH_TEXT.test(document.getText()))) return true;
  const isNamed =
    /^(preset\.yml|settings\.yaml|SKILL\.md)$/.test(basename(fileName)) || /skills[\\/][^\\/]+\.md$/.test(fileName);
  return isNamed && (/[\\/]\.(dsh|agents)[\\/]/.test(fileName) || isNearPreset(fileName));
}

export function isNearPreset(file: string): boolean {
  const holdsPreset = (up: string): boolean => existsSync(join(file, up, 'agent.cordis.yml'));
  // On Windows, the path to another drive is absolute.
  const fromHome = relative(likelyHome(), file);
  return !(fromHome.startsWith('..') || isAbsolute(fromHome)) || ['..', '../..', '../../..'].some(holdsPreset);
}
