import { isRecord } from '../../base/collections';
import { isJs } from '../../yaml/dialect';
import { itemsOf, pairsOf, type Node } from '../../yaml/nodes';
import type { Row } from './row';

/** A value that fails the loader's type check of a row. */
export interface EntryError {
  readonly key: string;
  readonly node: Node;
}

const isMap = (value: unknown): boolean => isRecord(value) && !isJs(value);

/** A row without a `name`, or a group without a list, is reported by its shape instead. */
const VALIDATORS: Readonly<Record<string, (value: unknown) => boolean>> = {
  id: (value) => typeof value === 'string',
  group: (value) => typeof value === 'boolean',
  disabled: (value) => typeof value === 'boolean' || isJs(value),
  inject: (value) => Array.isArray(value) || isMap(value),
  intercept: isMap,
  isolate: isMap,
};

/** The values for which a release with `features.strictEntries` drops `row`. Null counts as absent. */
export function findEntryErrors(row: Row): EntryError[] {
  const errors: EntryError[] = [];
  for (const key in VALIDATORS) {
    const node = row.get(key);
    if (!node || node.value === null) continue;
    if (!VALIDATORS[key]?.(node.value)) errors.push({ key, node });
    else if (key === 'inject')
      for (const item of itemsOf(node)) if (typeof item.value !== 'string') errors.push({ key, node: item });
    if (key === 'isolate')
      for (const { value } of pairsOf(node))
        if (value.value !== true && typeof value.value !== 'string') errors.push({ key, node: value });
  }
  return errors;
}
