import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { isWithin } from '../base/paths';
import { Refusal } from '../base/refusal';
import { readDirectory, readKind } from './read-file';
import { replaceFile } from './replace-file';
import type { Transaction } from './transaction';
import { writeTarget } from './write-target';

const JOURNAL_FORMAT = 1;
const MOST_ENTRIES = 50;

export interface Entry extends Transaction {
  readonly format: number;
  /** For an undo: the entry of the history that it takes back. */
  readonly undoes?: string;
}

/**
 * `$DSH_HOME/.preset-ide/`. A change is written to `pending.json` before it is made, and renamed into the numbered
 * history once it is whole. So a `pending.json` that outlives its writer is a change to roll back.
 */
export class Journal {
  readonly directory: string;
  readonly lockPath: string;
  private readonly pendingPath: string;

  constructor(private readonly home: string) {
    this.directory = join(home, '.preset-ide');
    this.lockPath = join(this.directory, 'lock');
    this.pendingPath = join(this.directory, 'pending.json');
  }

  /** No change is under way, and none was cut short. */
  get isAtRest(): boolean {
    return !this.hasPending && !fs.existsSync(this.lockPath);
  }

  get hasPending(): boolean {
    return fs.existsSync(this.pendingPath);
  }

  get pending(): Entry | undefined {
    return this.hasPending ? this.read(this.pendingPath) : undefined;
  }

  /** Oldest first. */
  get history(): string[] {
    return readDirectory(this.directory)
      .map(({ name }) => name)
      .filter((name) => /^\d{8}\.json$/.test(name));
  }

  entry(name: string): Entry {
    return this.read(join(this.directory, name));
  }

  begin(transaction: Transaction, undoes?: string): void {
    // A home that is copied or moved takes its history along, which must not reach back into the original.
    const home = writeTarget(this.home);
    const portable = withPaths(transaction, (path) => (isWithin(home, path) ? relative(home, path) : path));
    replaceFile(this.pendingPath, JSON.stringify({ format: JOURNAL_FORMAT, ...portable, undoes }), 0o600);
  }

  commit(): void {
    fs.renameSync(this.pendingPath, join(this.directory, this.nextName));
  }

  /** A new path for a file that is kept as long as the coming entry is. */
  placeAside(): string {
    return join(writeTarget(this.directory), `${this.nextName}.${randomUUID()}`);
  }

  private get nextName(): string {
    return `${String(Number.parseInt(this.history.at(-1) ?? '0') + 1).padStart(8, '0')}.json`;
  }

  /** Keeps the newest entry, and older ones while there is room. */
  prune(): void {
    let bytes = 0;
    for (const [index, name] of this.history.toReversed().entries()) {
      bytes += fs.statSync(join(this.directory, name)).size;
      if (index === 0 || (index < MOST_ENTRIES && bytes <= LIMITS.archiveBytes)) continue;
      // The entry comes after the files that were set aside for it, so none is left without one.
      for (const file of readDirectory(this.directory).toReversed())
        if (file.name.startsWith(name)) this.forget(file.name);
    }
  }

  forget(name: string): void {
    fs.rmSync(join(this.directory, name), { force: true });
  }

  dropPending(): void {
    fs.rmSync(this.pendingPath, { force: true });
  }

  private read(path: string): Entry {
    const entry = readKind(path) !== 'other' && parseEntry(fs.readFileSync(path, 'utf8'), writeTarget(this.home));
    if (entry) return entry;
    throw new Refusal(t('{0} is damaged, or was written by a later version. Move it away to go on.', path));
  }
}

function parseEntry(text: string, home: string): Entry | undefined {
  try {
    const entry = JSON.parse(text) as Entry;
    return entry.format === JOURNAL_FORMAT ? withPaths(entry, (path) => resolve(home, path)) : undefined;
  } catch {
    return undefined;
  }
}

function withPaths<T extends Transaction>(transaction: T, change: (path: string) => string): T {
  const changed = (items: readonly { path: string }[]): unknown[] =>
    items.map((item) => ({ ...item, path: change(item.path) }));
  const { steps, moves = [], foldersMade, foldersRemoved } = transaction;
  return {
    ...transaction,
    steps: changed(steps),
    moves: moves.map(({ from, to }) => ({ from: change(from), to: change(to) })),
    foldersMade: changed(foldersMade),
    foldersRemoved: changed(foldersRemoved),
  };
}
