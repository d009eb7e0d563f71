import { computed } from '@preact/signals-core';

/** A value that is computed on first use, and again only after a file that it read has changed. */
export function memo<T>(compute: () => T): () => T {
  const cell = computed(compute);
  return () => cell.value;
}

/** One `memo` for each key. */
export function memoBy<K, T>(compute: (key: K) => T): (key: K) => T {
  const cells = new Map<K, () => T>();
  return (key) => {
    let cell = cells.get(key);
    if (!cell) cells.set(key, (cell = memo(() => compute(key))));
    return cell();
  };
}

/** Caches a pure function of an immutable object for as long as that object lives. */
export function derived<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const results = new WeakMap<K, T>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}

/** A value that is computed on first use and never again, for objects that are themselves rebuilt when a file changes. */
export function once<T extends object>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}
