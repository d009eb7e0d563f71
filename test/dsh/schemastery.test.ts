import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromSchemastery } from '../../server/src/probe/worker/schemastery';
import { faultsOf, isFatal } from '../../server/src/schema/faults';
import { DSH } from '../support/places';

const z = createRequire(join(DSH, 'package.json'))('@deepseek-ai/schemastery');
const same = (value) => value;

/** Whether a value passes: by schemastery, and by us. */
function verdicts(schema, value) {
  const config = z.object({ key: schema });
  const ours = !faultsOf({ key: value }, fromSchemastery(config)).some(isFatal);
  return [!config['~standard'].validate({ key: structuredClone(value) }).issues, ours];
}

const needsA = () => z.object({ a: z.string().required() });

test.each([
  ['an infinite bound', z.number().min(-Infinity).max(Infinity), [-1, 1], []],
  ['a constant list', z.const([1]), [[1]], []],
  ['a map whose default has its required key', needsA().default({ a: 'x' }), [undefined], [{}]],
  ['a map whose default lacks it', needsA(), [{ a: 'x' }], [undefined]],
  ['a list whose default is too short', z.array(z.string()).min(1), [['a']], [undefined, []]],
  ['a list of items with defaults', z.array(z.string().default('a').loose()).min(1), [undefined, []], []],
  ['anything that is required', z.any().required(), [0], [undefined, null]],
  ['a loose value that is required', z.number().required().loose(), ['a'], [undefined]],
  ['a transformed map', z.transform(needsA(), same), [undefined], [{}]],
  ['a transformed text', z.transform(z.string().required().max(2), same).min(2), [undefined, 'a'], ['abc']],
  ['a lazy number', z.lazy(() => z.number().max(5)).max(1), [3], [6]],
  ['an intersection with a default', z.intersect([needsA(), z.object({})]).default({ a: 'x' }), [undefined], [{}]],
  ['a key of type never', z.never(), [undefined, null], [0, 'a']],
  ['a loose key of type never', z.never().loose(), [0], []],
  ['a decimal step', z.number().step(0.01), [0.07, 10_000_000.03, 1e21], [0.1 + 0.2, 0.001, Number.NaN]],
])('%s is judged as schemastery judges it', (_title, schema, good, bad) => {
  expect(good.map((value) => verdicts(schema, value))).toEqual(good.map(() => [true, true]));
  expect(bad.map((value) => verdicts(schema, value))).toEqual(bad.map(() => [false, false]));
});

test('no value that schemastery takes is an error', async () => {
  const scalar = fc.constantFrom(null, true, 0, 1, 2, -1, 0.3, 1.5, '', 'a', 'abc');
  const { value, schema } = fc.letrec((tie) => {
    const inner = tie('schema');
    const map = fc.dictionary(fc.constantFrom('a', 'b'), inner).map((keys) => z.object(keys));
    const bare = fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('string', 'number', 'boolean', 'any', 'natural', 'never').map((type) => z[type]()),
      tie('value').map((item) => z.const(item)),
      inner.map((item) => z.array(item)),
      inner.map((item) => z.dict(item)),
      inner.map((item) => z.transform(item, same)),
      inner.map((item) => z.lazy(() => item)),
      map,
      fc.tuple(map, map).map((list) => z.intersect(list)),
      fc.tuple(inner, inner).chain((list) => fc.constantFrom(z.union(list), z.tuple(list))),
    );
    const modifier = fc.oneof(
      fc.constantFrom(['required'], ['loose'], ['min', 1], ['max', 1], ['step', 0.1], ['pattern', /^a/]),
      tie('value').map((item) => ['default', item]),
    );
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('a', 'b'), tie('value'), { noNullPrototype: true }),
      ),
      schema: fc
        .tuple(bare, fc.array(modifier, { maxLength: 2 }))
        .map(([start, all]) => all.reduce((made, [name, argument]) => made[name](argument), start)),
    };
  });
  let refused = 0;
  await fc.assert(
    fc.property(schema, fc.option(value, { nil: undefined }), (type, given) => {
      const [theirs, ours] = verdicts(type, given);
      refused += Number(!ours);
      expect(ours || !theirs, JSON.stringify(fromSchemastery(type))).toBe(true);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 5000) },
  );
  expect(refused).toBeGreaterThan(1000);
});
