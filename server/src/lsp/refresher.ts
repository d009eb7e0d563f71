import { t } from '@vscode/l10n';
import { CHANGED } from '../protocol/messages';
import type { Context } from './context';
import { Publisher } from './publisher';

/** Other files, and the views, follow the file being typed in once the typing pauses. */
const PAUSE_MS = 15;

/** Decides when the client's diagnostics, views and hints are brought up to date. */
export class Refresher {
  readonly publisher: Publisher;
  private viewsAreStale = true;
  private pause: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {
    this.publisher = new Publisher(context, () => this.onHomeChecked());
  }

  stop(): void {
    clearTimeout(this.pause);
  }

  afterPause(hasChanged = false): void {
    this.viewsAreStale ||= hasChanged;
    this.pause = this.pause?.refresh() ?? setTimeout(() => this.catchUp(), PAUSE_MS).unref();
  }

  private catchUp(): void {
    if (this.viewsAreStale || this.trim()) this.refresh();
    else this.publisher.checkAll();
  }

  private trim(): boolean {
    return this.publisher.hasCheckedHome && this.context.workspace.trim();
  }

  /** Brings the views and every file's diagnostics up to date, and starts learning an installation that is new to us. */
  refresh(): void {
    const { workspace, phase } = this.context;
    if (phase !== 'running') return;
    this.trim();
    if (workspace.status.knowledge?.state === 'unlearned')
      this.context.inBackground(this.showLearning(workspace.learn()));
    else this.tellViews();
    this.publisher.checkAll();
  }

  private onHomeChecked(): void {
    // The first trim only notes what the home needs. A later one, for another home, may forget the one before.
    if (this.trim()) this.refresh();
    else this.tellViews();
  }

  private tellViews(): void {
    const { workspace, connection, options } = this.context;
    this.viewsAreStale = false;
    if (options.isOurClient) void connection.sendNotification(CHANGED, workspace.status);
  }

  /** Also what editors ask for again only after an edit. */
  refreshEverything(): void {
    const { connection, can, phase } = this.context;
    this.refresh();
    if (can.refreshesHints && phase === 'running') this.context.inBackground(connection.languages.inlayHint.refresh());
  }

  async showLearning(learning: Promise<void>): Promise<void> {
    const { workspace, connection } = this.context;
    this.tellViews();
    const progress = await connection.window.createWorkDoneProgress().catch(() => undefined);
    progress?.begin(t('Learning the plugins of DSH'));
    await learning.finally(() => progress?.done());
    const { knowledge } = workspace.status;
    for (const note of knowledge && 'notes' in knowledge ? knowledge.notes : []) connection.console.warn(note);
    this.refreshEverything();
  }
}
