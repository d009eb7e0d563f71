import type { LogOutputChannel } from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { PROMPT_SCHEME, type InitializationOptions } from '../../server/src/protocol/messages';

// A bundle of its own: the library is large, and most windows never need it.

/** The server decides by path which of these files are DSH's. */
const PATTERNS = ['**/*.{yml,yaml}', '**/{SKILL,skill}.md', '**/skills/*.md', '**/profiles/*/package.json'];

export function createClient(
  module: string,
  outputChannel: LogOutputChannel,
  initializationOptions: () => InitializationOptions,
): LanguageClient {
  const run = { module, args: ['lsp'], transport: TransportKind.ipc };
  return new LanguageClient(
    'dsh',
    'DSH',
    { run, debug: { ...run, options: { execArgv: ['--inspect=6009'] } } },
    {
      documentSelector: [...PATTERNS.map((pattern) => ({ scheme: 'file', pattern })), { scheme: PROMPT_SCHEME }],
      initializationOptions,
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
}
