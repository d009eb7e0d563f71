/** One empty list for the answers that are asked for thousands of times a keystroke. */
export const NONE: readonly never[] = [];

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Looks up a key that came from a user's file, so that `constructor` finds nothing. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** As `find`, by halving, for a test that holds from some item on. */
export function firstPast<T>(items: readonly T[], isPast: (item: T) => boolean): T | undefined {
  let [least, most] = [0, items.length];
  while (least < most) {
    const middle = (least + most) >> 1;
    if (isPast(items[middle] as T)) most = middle;
    else least = middle + 1;
  }
  return items[least];
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  map: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** The first of `items` with each key. */
export function uniqueBy<T>(items: readonly T[], getKey: (item: T) => unknown): T[] {
  return [...Map.groupBy(items, getKey).values()].map(([first]) => first as T);
}
