import { dump } from 'js-yaml';
import { expect } from 'vitest';
import { isJs, SCHEMAS } from '../../server/src/yaml/dialect';

const OTHER_VALUES = ['text', '12', 'false', '', 0, -1, 1.5, 7, true, false, null, [], ['text'], {}, { key: 1 }];

/** Picks items in an order that the seed alone decides. */
export function createPicker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

const isMap = (value) => !!value && typeof value === 'object' && !Array.isArray(value) && !isJs(value);

/** The top-level list and each group's. */
const listsIn = (list) => [list, ...list.flatMap((row) => (Array.isArray(row?.config) ? listsIn(row.config) : []))];

const rowsIn = (root) => listsIn(root).flatMap((list) => list.filter(isMap).map((row) => ({ list, row })));

/** Each key of a row, and of the maps inside it. */
const keysIn = (map, path) =>
  Object.keys(map).flatMap((key) => [
    { map, key, path: `${path}.${key}` },
    ...(isMap(map[key]) ? keysIn(map[key], `${path}.${key}`) : []),
  ]);

function misspell(word, pick) {
  const index = pick([...word].map((_, position) => position));
  return word.slice(0, index) + pick(['', 'x', word[index].repeat(2)]) + word.slice(index + 1);
}

/** Each changes the rows in place, and says what it did. */
const MUTATIONS = {
  'drop row': ({ list, row }) => void list.splice(list.indexOf(row), 1),
  'drop key'({ map, key, path }) {
    delete map[key];
    return path;
  },
  'move row'({ root, list, row, pick }) {
    list.splice(list.indexOf(row), 1);
    pick(listsIn(root)).push(row);
  },
  'move key'({ root, row, map, key, path, pick }) {
    const value = map[key];
    delete map[key];
    const near = map === row ? row.config : row;
    const target = pick([near, pick(rowsIn(root)).row].filter(isMap));
    target[key] = value;
    return `${path} to ${target.id ?? 'its config'}`;
  },
  'duplicate row'({ root, list, row, pick }) {
    const copy = { ...structuredClone(row), id: pick([row.id, `${row.id}-copy`]) };
    pick([list, pick(listsIn(root))]).push(copy);
    return `${row.id} as ${copy.id}`;
  },
  'duplicate key'({ root, map, key, path, pick }) {
    const { row } = pick(rowsIn(root));
    row[key] = structuredClone(map[key]);
    return `${path} to ${row.id}`;
  },
  'disable row': ({ row, pick }) => void (row.disabled = row.disabled ? false : pick([true, true, 'false', 'no'])),
  'retype key'({ map, key, path, pick }) {
    map[key] = structuredClone(pick(OTHER_VALUES));
    return `${path} as ${JSON.stringify(map[key])}`;
  },
  'retype row': ({ list, row, pick }) => void (list[list.indexOf(row)] = pick([row.name, [row], null])),
  'rename key'({ map, key, path, pick }) {
    const value = map[key];
    delete map[key];
    map[misspell(key, pick)] = value;
    return path;
  },
  'rename row'({ root, row, pick }) {
    const key = pick(['id', 'name']);
    row[key] = pick([misspell(String(row[key] || key), pick), pick(rowsIn(root)).row[key]]);
    return `${row.id}.${key} as ${row[key]}`;
  },
  'rename value'({ map, key, path, pick }) {
    if (isJs(map[key])) map[key] = { __jsExpr: misspell(map[key].__jsExpr, pick) };
    else map[key] = misspell(String(map[key]) || key, pick);
    return path;
  },
};

/** Copies of the built-in presets of `home` with one or two mutations each. The same seed gives the same copies. */
export function mutantsOf(home, seed, count) {
  const presets = home.model.presets().filter(({ isDshOwn }) => isDshOwn);
  const pick = createPicker(seed);
  const schema = SCHEMAS.cordis;
  return Array.from({ length: count }, (_, index) => {
    const { id: preset, list: rows } = presets[index % presets.length];
    const root = structuredClone(rows.value);
    const changes = Array.from({ length: pick([1, 1, 1, 2]) }, () => {
      const kind = pick(Object.keys(MUTATIONS));
      const { list, row } = pick(rowsIn(root));
      const subject = { root, list, row, pick, ...pick(keysIn(row, row.id)) };
      return `${kind} ${MUTATIONS[kind](subject) ?? row.id}`;
    });
    const text = dump(root, { schema, noRefs: true, skipInvalid: true });
    return { label: `#${index} ${preset}: ${changes.join(', ')}`, text };
  });
}

/** `ours` is our first error for a mutant, and `theirs` is DSH's. No false error is tolerated, and 1% of misses. */
export function expectAgreement(results, seed) {
  const rejected = results.filter(({ theirs }) => theirs);
  const missed = rejected.filter(({ ours }) => !ours);
  const falseErrors = results.filter(({ ours, theirs }) => ours && !theirs);
  console.log(
    `Seed ${seed}: DSH rejects ${rejected.length} of ${results.length}; ${missed.length} missed, ${falseErrors.length} false errors.`,
  );
  for (const { label, theirs } of missed) console.log(`Missed ${label}: ${theirs.slice(0, 200)}`);
  expect(rejected.length).toBeGreaterThan(0);
  expect(rejected.length).toBeLessThan(results.length);
  expect(falseErrors).toEqual([]);
  expect(missed.length).toBeLessThanOrEqual(results.length / 100);
}
