import { t } from '@vscode/l10n';
import { CancellationError, commands, ProgressLocation, window } from 'vscode';
import type { FileDiff } from '../../server/src/protocol/messages';
import { sentences } from '../../server/src/protocol/sentences';
import type { Reports } from './documents/reports';
import { plain } from './ui';

/** A diff that waits for the user to apply it. There is one at a time. */
export class Reviews {
  private decide: ((isAccepted: boolean) => void) | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly reports: Reports) {}

  /** Resolves if the user accepts. Cancelling, closing the diff or starting another review ends the command. */
  async acceptance(title: string, diffs: readonly FileDiff[], notes: readonly string[] = []): Promise<void> {
    this.decide?.(false);
    const { promise: decision, resolve: decide } = Promise.withResolvers<boolean>();
    this.decide = decide;
    const review = this.last.then(async () => {
      const close = await this.reports.showDiffs(title, diffs, () => decide(false));
      await commands.executeCommand('setContext', 'dsh.isReviewing', true);
      await askUntil(decision, question(title, notes), () => decide(false));
      await Promise.all([commands.executeCommand('setContext', 'dsh.isReviewing', false), close()]);
    });
    this.last = review.catch(() => undefined);
    await review;
    if (!(await decision)) throw new CancellationError();
  }

  accept(): void {
    this.decide?.(true);
  }
}

/** The link stands in for a button. It comes before the notes, since VS Code cuts a long notification short. */
function question(title: string, notes: readonly string[]): string {
  const link = `[${t('Apply')}](command:dsh.applyReviewed)`;
  return sentences(plain(t('{0}: apply these changes?', title)), link, notes.length > 0 && '·', ...notes.map(plain));
}

/** A progress notification is the only kind that an extension can take down again. */
async function askUntil(decision: Promise<unknown>, title: string, cancel: () => void): Promise<void> {
  await window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
    token.onCancellationRequested(cancel);
    return decision;
  });
}
