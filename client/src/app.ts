import type { ExtensionContext } from 'vscode';
import type { Subject } from '../../server/src/protocol/messages';
import type { Changes } from './changes';
import type { Reports } from './documents/reports';
import type { PreviewPanel } from './panels/preview-panel';
import type { PromptProfilesPanel } from './panels/prompt-profiles-panel';
import type { Reviews } from './reviews';
import type { Server } from './server';
import type { Verdicts } from './verdicts';

/** The parts of the extension that commands and views work with. */
export interface App {
  readonly context: ExtensionContext;
  readonly server: Server;
  readonly reports: Reports;
  readonly reviews: Reviews;
  readonly changes: Changes;
  readonly verdicts: Verdicts;
  readonly preview: PreviewPanel;
  readonly promptProfiles: PromptProfilesPanel;
}

/** From the palette the subject is empty, and the command asks for what it needs. */
export type Command = (app: App, subject: Subject) => unknown;
