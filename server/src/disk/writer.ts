import fs from 'node:fs';
import { t } from '@vscode/l10n';
import { messageOf, Refusal } from '../base/refusal';
import type { Plan } from '../edits/plan';
import { clearAbandonedDshLocks, withDshLocks } from './dsh-locks';
import { Journal } from './journal';
import { acquireLock, clearIfAbandoned, isAbandoned } from './lock';
import { carryOut, checkReady, Conflict, reversed, rollBack, transactionFor, type Transaction } from './transaction';

/** Our other windows and command lines may be queueing. */
const PATIENCE_MS = 20_000;

/** What takes back one entry of the history. */
export interface Undoing extends Transaction {
  readonly entry: string;
}

/** The only code that changes the user's files. A plan lands whole or not at all, and can be undone. */
export class Writer {
  private readonly journal: Journal;

  constructor(private readonly home: string) {
    this.journal = new Journal(home);
  }

  /** `lastStep` is a part of the change that is not on disk. If it throws, the files are put back. */
  apply(plan: Plan, lastStep?: () => Promise<void>): Promise<void> {
    return this.locked(() =>
      this.transact(
        transactionFor(plan, this.home, () => this.journal.placeAside()),
        undefined,
        async () => {
          await lastStep?.();
          this.journal.commit();
        },
      ),
    );
  }

  /** Newest first. */
  *undoings(): Iterable<Undoing> {
    for (const entry of this.journal.history.toReversed()) yield { ...reversed(this.journal.entry(entry)), entry };
  }

  undo({ entry, ...transaction }: Undoing): Promise<void> {
    return this.locked(() => this.transact(transaction, entry, () => this.journal.forget(entry)));
  }

  /** Rolls back a change whose process died halfway, and returns its title. */
  async recover(): Promise<string | undefined> {
    if (isAbandoned(this.journal.lockPath)) {
      // Before 0.1.7, DSH never takes over a lock, so one that we left would stop it from saving settings.
      clearAbandonedDshLocks(this.home);
      clearIfAbandoned(this.journal.lockPath);
    }
    return this.journal.hasPending ? this.locked(() => this.rollBackPending()) : undefined;
  }

  private async rollBackPending(): Promise<string | undefined> {
    const { pending, history } = this.journal;
    if (!pending) return undefined;
    // An undo is whole once the entry that it takes back is gone.
    const isWhole = pending.undoes !== undefined && !history.includes(pending.undoes);
    const title = pending.undoes ? t('Undid: {0}', pending.title) : pending.title;
    try {
      if (!isWhole) await withDshLocks(this.home, pending, () => rollBack(pending));
      this.journal.dropPending();
    } catch (error) {
      throw new Refusal(
        t('A change was interrupted ({0}), and cannot be rolled back yet: {1}', title, messageOf(error)),
      );
    }
    return isWhole ? undefined : title;
  }

  private async locked<T>(work: () => Promise<T>): Promise<T> {
    fs.mkdirSync(this.journal.directory, { recursive: true, mode: 0o700 });
    const release = await acquireLock(this.journal.lockPath, PATIENCE_MS);
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** `seal` is the one step after which the change counts as made. */
  private transact(
    transaction: Transaction,
    undoes: string | undefined,
    seal: () => Promise<void> | void,
  ): Promise<void> {
    const { journal } = this;
    // A writer died while we waited, so the plan may rest on half of its change.
    if (journal.hasPending) throw new Conflict(journal.directory);
    return withDshLocks(this.home, transaction, async () => {
      checkReady(transaction);
      journal.begin(transaction, undoes);
      try {
        carryOut(transaction);
        await seal();
      } catch (error) {
        this.abandon(transaction, error);
      }
      this.tidy();
    });
  }

  private abandon(transaction: Transaction, cause: unknown): never {
    try {
      rollBack(transaction);
      this.journal.dropPending();
    } catch {
      throw new Refusal(
        t('The change was only partly written, and will be rolled back on the next run: {0}', messageOf(cause)),
      );
    }
    throw cause;
  }

  private tidy(): void {
    try {
      this.journal.dropPending();
      this.journal.prune();
    } catch {
      // The change has landed, and must not look as if it failed. What is left goes next time.
    }
  }
}
