import { sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { signal, untracked, type Signal } from '@preact/signals-core';
import { folded } from './spelling';

const FORGOTTEN = Symbol('forgotten');

/** One kind of question about paths. Each answer is a signal, so whatever `memo` used it is recomputed when it changes. */
export class Answers<T> {
  private readonly cells = new Map<string, Signal<T>>();

  constructor(
    private readonly ask: (path: string, previous?: T) => T,
    private readonly isSame: (a: T, b: T) => boolean = isDeepStrictEqual,
  ) {}

  get size(): number {
    return this.cells.size;
  }

  get(path: string): T {
    let cell = this.cells.get(path);
    if (!cell) this.cells.set(path, (cell = signal(untracked(() => this.ask(path)))));
    return cell.value;
  }

  /** Asks again, and says whether the answer changed. */
  refresh(path: string): boolean {
    const cell = this.cells.get(path);
    if (!cell) return false;
    const answer = this.ask(path, cell.peek());
    if (this.isSame(cell.peek(), answer)) return false;
    cell.value = answer;
    return true;
  }

  /** The same for each of `trees` with all that is under it, and for `also`, however they were spelt when asked. */
  refreshAll(trees: readonly string[], also: readonly string[] = []): boolean {
    const [roots, others] = [new Set(trees.map(folded)), new Set(also.map(folded))];
    const isWanted = (path: string): boolean => {
      for (let cut = path.length; cut > 0; cut = path.lastIndexOf(sep, cut - 1))
        if (roots.has(path.slice(0, cut))) return true;
      return others.has(path);
    };
    return [...this.cells.keys()].map((path) => isWanted(folded(path)) && this.refresh(path)).includes(true);
  }

  /** Whatever used an answer asks again when it is next needed, so nothing reads the mark that is left here. */
  forget(): void {
    for (const cell of this.cells.values()) cell.value = FORGOTTEN as T;
    this.cells.clear();
  }
}
