import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import {
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
  window,
  workspace,
  type TreeDataProvider,
  type TreeItem as ShownItem,
  type TreeView,
} from 'vscode';
import type { Operation, Status, Subject, TreeItem } from '../../server/src/protocol/messages';
import { describeApproximation } from '../../server/src/protocol/notices';
import { sentences } from '../../server/src/protocol/sentences';
import type { App } from './app';
import { reporting } from './ui';

/** Half-typed rows would make the tree flicker. */
const TYPING_PAUSE_MS = 400;
const TOP = '';
const COLORS = { error: 'list.errorForeground', warning: 'list.warningForeground', muted: 'disabledForeground' };
const EXPANSIONS = { collapsed: TreeItemCollapsibleState.Collapsed, expanded: TreeItemCollapsibleState.Expanded };

/** The children of an item, or the top of the tree. */
interface Branch {
  readonly parent?: TreeItem;
  readonly items: Promise<TreeItem[]>;
}

/** Shows the items that the server describes. */
export class Tree implements TreeDataProvider<TreeItem>, Disposable {
  private readonly changed = new EventEmitter<TreeItem[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: TreeView<TreeItem>;
  private readonly listeners: Disposable;
  /** What VS Code has been given, by the parent's subject. */
  private readonly shown = new Map<string, Branch>();
  /** VS Code knows an item by its identity, so a newer description of it is kept beside it. */
  private readonly newest = new WeakMap<TreeItem, TreeItem>();
  private typedAt = 0;
  private pending: NodeJS.Timeout | undefined;

  constructor(
    private readonly name: 'presets' | 'host',
    private readonly app: App,
  ) {
    this.view = window.createTreeView(`dsh.${name}`, {
      treeDataProvider: this,
      manageCheckboxStateManually: true,
      showCollapseAll: true,
    });
    this.view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [{ subject }, state] of items)
        await reporting(() => app.changes.make(switching(subject, state === TreeItemCheckboxState.Checked)));
      await this.updateAll();
      // A change that was refused or cancelled must untick the box again.
      this.redraw(items.filter(([item, state]) => Number(this.newestOf(item).checked) !== state).map(([item]) => item));
    });
    this.listeners = Disposable.from(
      app.server.onDidChange(() => this.refresh()),
      workspace.onDidChangeTextDocument(({ document }) => document.isDirty && (this.typedAt = Date.now())),
    );
  }

  async getChildren(parent?: TreeItem): Promise<TreeItem[]> {
    const branch = { parent, items: this.fetch(parent) };
    this.shown.set(parent ? JSON.stringify(parent.subject) : TOP, branch);
    if (!parent) this.showCaveat(await branch.items);
    return branch.items;
  }

  getTreeItem(item: TreeItem): ShownItem {
    const { subject, label, description, tooltip, icon, tone, traits, checked, expansion, at, command } =
      this.newestOf(item);
    return {
      id: JSON.stringify(subject),
      label,
      description,
      tooltip,
      iconPath: icon ? new ThemeIcon(icon, tone && new ThemeColor(COLORS[tone])) : undefined,
      contextValue: ` ${traits.filter(Boolean).join(' ')} `,
      checkboxState: checked === undefined ? undefined : Number(checked),
      collapsibleState: expansion && EXPANSIONS[expansion],
      command: command
        ? { title: t('Open'), command, arguments: [subject] }
        : at && { title: t('Open'), command: 'dsh.reveal', arguments: [at] },
    };
  }

  dispose(): void {
    clearTimeout(this.pending);
    Disposable.from(this.view, this.listeners).dispose();
  }

  private refresh(): void {
    clearTimeout(this.pending);
    const wait = this.typedAt + TYPING_PAUSE_MS - Date.now();
    if (wait > 0) this.pending = setTimeout(() => this.refresh(), wait);
    else void this.updateAll();
  }

  private async updateAll(): Promise<void> {
    const outdated = await Promise.all([...this.shown].map(([key, branch]) => this.update(key, branch)));
    this.redraw(outdated.flat());
    this.showCaveat(await this.shown.get(TOP)?.items);
  }

  /** VS Code drops a tick or a menu choice on an item that is being redrawn, so this gives only what has changed. */
  private async update(key: string, branch: Branch): Promise<(TreeItem | undefined)[]> {
    const [shown, fresh] = await Promise.all([branch.items, this.fetch(branch.parent)]);
    if (!isDeepStrictEqual(subjectsOf(shown), subjectsOf(fresh))) {
      if (this.shown.get(key) === branch) this.shown.delete(key);
      return [branch.parent];
    }
    return shown.filter((item, index) => {
      const before = this.newestOf(item);
      this.newest.set(item, fresh[index] as TreeItem);
      return !isDeepStrictEqual(before, fresh[index]);
    });
  }

  /** VS Code acts on a first event at once, and holds back any that follow within 200 ms. No item means the top. */
  private redraw(items: readonly (TreeItem | undefined)[]): void {
    if (items.length > 0) this.changed.fire(items.every((item) => item !== undefined) ? [...items] : undefined);
  }

  /** Setting the message counts as an event too. */
  private showCaveat(top: readonly TreeItem[] | undefined): void {
    if (!top || this.name !== 'presets') return;
    const { status } = this.app.server;
    const message = (top.length > 0 && status && caveatOf(status)) || '';
    if (message !== (this.view.message ?? '')) this.view.message = message;
  }

  private newestOf(item: TreeItem): TreeItem {
    return this.newest.get(item) ?? item;
  }

  /** With no items, the view's welcome text says what to do. */
  private fetch(parent: TreeItem | undefined): Promise<TreeItem[]> {
    const { server } = this.app;
    return server.ask('tree', { view: this.name, subject: parent?.subject }).catch((error) => {
      server.log.error(String(error));
      return [];
    });
  }
}

const subjectsOf = (items: readonly TreeItem[]): Subject[] => items.map(({ subject }) => subject);

function switching({ preset, row = '', skill, setting, item }: Subject, on: boolean): Operation {
  if (setting !== undefined) return { name: 'switchSetting', args: { row, setting, item, on } };
  if (preset === undefined) return { name: 'switchHostRow', args: { row, on } };
  return skill
    ? { name: 'switchSkill', args: { preset, skill, on } }
    : { name: 'switchPresetRow', args: { preset, row, on } };
}

function caveatOf(status: Status): string | undefined {
  const { problems, installation, release, knowledge } = status;
  if (problems.length > 0) return sentences(...problems);
  if (!installation) return t('No DSH was found. Files are judged by the bundled catalog, as DSH {0}.', release);
  if (installation.version !== release)
    return t('Files are judged as DSH {0}, though {1} is installed.', release, installation.version);
  return sentences(
    describeApproximation(status),
    knowledge?.state === 'failed' && t('Using the bundled catalog: {0}', sentences(...knowledge.notes)),
  );
}
