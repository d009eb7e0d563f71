import { config as useTranslations } from '@vscode/l10n';
import { l10n, type ExtensionContext } from 'vscode';
import type { App } from './app';
import { Changes } from './changes';
import { registerCommands } from './commands';
import { PromptFiles } from './documents/prompt-files';
import { recognizeDocuments } from './documents/recognize';
import { Reports } from './documents/reports';
import { offerVersionBump, reportUnknownTarget, tellOfUpgrade } from './notices';
import { PreviewPanel } from './panels/preview-panel';
import { PromptProfilesPanel } from './panels/prompt-profiles-panel';
import { Reviews } from './reviews';
import { Server } from './server';
import { showStatus } from './status-bar';
import { Tree } from './tree';
import { Verdicts } from './verdicts';

let stopServer: (() => Promise<void>) | undefined;

/** Only registers things. The server starts when a view, a command or one of DSH's files needs it. */
export function activate(context: ExtensionContext): void {
  if (l10n.bundle) useTranslations({ contents: l10n.bundle });
  const server = new Server(context);
  stopServer = () => server.stop();
  const reports = new Reports(server);
  const reviews = new Reviews(reports);
  const changes = new Changes(server, reports, reviews);
  const verdicts = new Verdicts(server);
  const preview = new PreviewPanel(context, server, verdicts);
  const promptProfiles = new PromptProfilesPanel(context, server, changes);
  const app: App = { context, server, reports, reviews, changes, verdicts, preview, promptProfiles };
  context.subscriptions.push(
    server,
    reports,
    verdicts,
    preview,
    promptProfiles,
    new Tree('presets', app),
    new Tree('host', app),
    new PromptFiles(app),
    registerCommands(app),
    recognizeDocuments(server),
    showStatus(server),
    tellOfUpgrade(app),
    reportUnknownTarget(app),
    offerVersionBump(app),
  );
}

/** VS Code waits for this, and not for subscriptions, so the server can finish what it is writing. */
export async function deactivate(): Promise<void> {
  await stopServer?.();
}
