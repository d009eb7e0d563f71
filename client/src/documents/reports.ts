import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import {
  commands,
  Disposable,
  EventEmitter,
  languages,
  Uri,
  window,
  workspace,
  type Tab,
  type TextDocumentContentProvider,
} from 'vscode';
import { LANGUAGE_ID, type FileDiff } from '../../../server/src/protocol/messages';
import type { Server } from '../server';

const SCHEME = 'dsh-report';

/** A report's address says how to compute it, so it follows edits and survives a reload. */
type Source =
  | { readonly kind: 'effective'; readonly patch?: string }
  | { readonly kind: 'before' | 'after'; readonly patch: string }
  | { readonly kind: 'comparison'; readonly preset: string }
  | { readonly kind: 'snapshot'; readonly index: number };

const uriOf = (path: string, source: Source): Uri =>
  Uri.file(path).with({ scheme: SCHEME, query: JSON.stringify(source) });

const sourceOf = ({ query }: Uri): Source => JSON.parse(query) as Source;

/** Read-only documents that the server computes. */
export class Reports implements TextDocumentContentProvider, Disposable {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;
  private readonly snapshots = new Map<number, string>();
  private snapshotCount = 0;
  private readonly listeners: Disposable;

  constructor(private readonly server: Server) {
    this.listeners = Disposable.from(
      this.changed,
      workspace.registerTextDocumentContentProvider(SCHEME, this),
      server.onDidChange(() => {
        // A snapshot outlives its diff. Read again, it would be empty, and VS Code would report an empty SKILL.md.
        for (const { uri } of workspace.textDocuments)
          if (uri.scheme === SCHEME && sourceOf(uri).kind !== 'snapshot') this.changed.fire(uri);
      }),
    );
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const source = sourceOf(uri);
    switch (source.kind) {
      case 'effective':
        return this.server.ask('effectiveConfig', source);
      case 'comparison':
        return this.server.ask('comparison', source);
      case 'snapshot':
        return this.snapshots.get(source.index) ?? '';
      default:
        return (await this.server.ask('aroundPatch', source))[source.kind];
    }
  }

  async showEffectiveConfig(patch: string | undefined): Promise<void> {
    const document = await workspace.openTextDocument(
      uriOf(`${t('Effective configuration')}.yml`, { kind: 'effective', patch }),
    );
    await window.showTextDocument(await languages.setTextDocumentLanguage(document, LANGUAGE_ID), { preview: false });
  }

  async showPatchChanges(patch: string): Promise<void> {
    const sides = (['before', 'after'] as const).map((kind) => uriOf(patch, { kind, patch }));
    await commands.executeCommand('vscode.diff', ...sides, t('What {0} changes', basename(patch)));
  }

  async showComparison(...presets: [string, string]): Promise<void> {
    const sides = presets.map((preset) => uriOf(`${basename(preset)}.yml`, { kind: 'comparison', preset }));
    await commands.executeCommand('vscode.diff', ...sides, presets.map((preset) => basename(preset)).join(' ↔ '));
  }

  /** Returns a function that closes them. */
  async showDiffs(title: string, diffs: readonly FileDiff[], onClose?: () => void): Promise<() => Promise<unknown>> {
    const indexes: number[] = [];
    const side = (path: string, text: string | undefined): Uri | undefined => {
      if (text === undefined) return undefined;
      const index = ++this.snapshotCount;
      indexes.push(index);
      this.snapshots.set(index, text);
      return uriOf(path, { kind: 'snapshot', index });
    };
    const files = diffs.map(({ path, before, after }) => [Uri.file(path), side(path, before), side(path, after)]);
    await commands.executeCommand('vscode.changes', title, files);
    // The API has no type for this kind of tab, so only its label tells.
    const isOurs = ({ label }: Tab): boolean => label.startsWith(title);
    const ourTabs = (): Tab[] => window.tabGroups.all.flatMap((group) => group.tabs).filter(isOurs);
    const listener = window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (!closed.some(isOurs) || ourTabs().length > 0) return;
      listener.dispose();
      for (const index of indexes) this.snapshots.delete(index);
      onClose?.();
    });
    return async () => window.tabGroups.close(ourTabs());
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
