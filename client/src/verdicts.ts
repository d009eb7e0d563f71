import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import {
  CancellationError,
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  languages,
  ProgressLocation,
  RelativePattern,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { Verdict } from '../../server/src/protocol/messages';
import type { Server } from './server';
import { plain, rangeOf } from './ui';

/** Asks the real DSH about a preset, and keeps its remarks on their rows until the file is edited, in an editor or on disk. */
export class Verdicts implements Disposable {
  private readonly verified = new EventEmitter<{ preset: string; verdict: Verdict }>();
  readonly onDidVerify = this.verified.event;
  private readonly remarks = languages.createDiagnosticCollection('dsh-verify');
  private readonly listener = workspace.onDidChangeTextDocument(
    ({ document, contentChanges }) => contentChanges.length > 0 && this.remarks.delete(document.uri),
  );
  private watchers: Disposable = Disposable.from();

  constructor(private readonly server: Server) {}

  async verify(preset: string): Promise<Verdict> {
    const title = plain(t('Mounting "{0}" in DSH', preset));
    const verdict = await window.withProgress(
      { location: ProgressLocation.Notification, title, cancellable: true },
      (_, token) =>
        this.server.ask('verify', { preset }, token).catch((error: unknown) => {
          throw token.isCancellationRequested ? new CancellationError() : error;
        }),
    );
    this.remarks.clear();
    this.remarks.set(
      verdict.remarks.flatMap(({ at, message, severity }) => {
        if (!at) return [];
        const level = severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
        const diagnostic = Object.assign(new Diagnostic(rangeOf(at), message, level), { source: t('DSH itself') });
        return [[Uri.file(at.path), [diagnostic]] as [Uri, Diagnostic[]]];
      }),
    );
    this.watchRemarkedFiles();
    this.verified.fire({ preset, verdict });
    return verdict;
  }

  dispose(): void {
    Disposable.from(this.verified, this.remarks, this.listener, this.watchers).dispose();
  }

  /** The tree and the command line change files that are not open. */
  private watchRemarkedFiles(): void {
    this.watchers.dispose();
    const watchers = [...this.remarks].map(([uri]) => {
      const watcher = workspace.createFileSystemWatcher(
        new RelativePattern(Uri.joinPath(uri, '..'), basename(uri.fsPath)),
      );
      for (const onEvent of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
        onEvent(() => this.remarks.delete(uri));
      return watcher;
    });
    this.watchers = Disposable.from(...watchers);
  }
}
