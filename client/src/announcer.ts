import { t } from '@vscode/l10n';
import { commands, window, type Disposable } from 'vscode';
import { describeEffect } from '../../server/src/protocol/effect';
import type { Result } from '../../server/src/protocol/messages';
import { sentences } from '../../server/src/protocol/sentences';
import type { Server } from './server';
import { offer } from './ui';

export type Outcome = Exclude<Result, { status: 'refused' | 'question' }>;

const STATUS_MS = 10_000;

/** Says what came of a change: in the status bar, in the log, and in one notification at most. */
export class Announcer {
  private statusMessage: Disposable | undefined;

  constructor(
    private readonly server: Server,
    private readonly undo: (title: string) => unknown,
  ) {}

  /** A change that the user may regret at once gets a notification for its Undo button alone. */
  announce(outcome: Outcome, mayBeRegretted: boolean): void {
    const { status, title, effect, unsaved = [], notes = [], undecided = [] } = outcome;
    const next = unsaved.length > 0 ? t('Save the file for DSH to see it.') : effect && describeEffect(effect);
    const nothing = undecided.length > 0 ? t('Nothing was changed.') : t('Nothing needed changing.');
    const text = status === 'unchanged' ? nothing : sentences(t('{0}.', title), next);
    const icon = effect === 'restart' && status === 'done' ? 'debug-restart' : 'check';
    this.statusMessage?.dispose();
    this.statusMessage = window.setStatusBarMessage(`$(${icon}) ${text}`, STATUS_MS);
    for (const line of [text, ...notes, ...undecided]) this.server.log.info(line);
    this.notify(outcome, mayBeRegretted);
  }

  private notify(outcome: Outcome, mayBeRegretted: boolean): void {
    const { status, title, unsaved = [], undecided = [], newProblems: [problem] = [] } = outcome;
    const isDone = status === 'done';
    // A change to unsaved text is not in the history: the editor's own undo takes that back.
    const canUndo = isDone && unsaved.length === 0;
    const notes = (isDone && outcome.notes) || [];
    const warning = sentences(
      problem,
      undecided.length > 0 && t('Left for you to decide: {0}', sentences(...undecided)),
    );
    if (!warning && notes.length === 0 && !(mayBeRegretted && canUndo)) return;
    // Without a button, VS Code shows only the first line.
    offer(
      warning ? window.showWarningMessage : window.showInformationMessage,
      sentences(isDone && t('{0}.', title), ...notes, warning),
      {
        ...(problem && { [t('Show problems')]: () => commands.executeCommand('workbench.actions.view.problems') }),
        ...((undecided.length > 0 || !canUndo) && { [t('Show the log')]: () => this.server.log.show() }),
        ...(canUndo && { [t('Undo')]: () => this.undo(title) }),
      },
    );
  }
}
