import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/yaml/source-file';
import { mutate, mutations } from '../support/mutations';

const SAMPLE = `# Rows
- id: a
  text: |+
    kept

- id: b # why
  list:
  - 1
  - [2, "three"]
-
  id: c
- { id: d, gate: !!js 'a || b' }
- - nested
-
- >-
  folded
- id: "e"
  config: &anchor
    k: v
`;

function shapeOf(node, parent, file) {
  const { file: own, parent: above, aliasOf: _aliasOf, items, pairs, ...rest } = node;
  const children = items ?? pairs?.flatMap(({ key, value }) => [key, value]) ?? [];
  const isLinked = own === file && above === parent;
  return { ...rest, isLinked, children: node.aliasOf ? [] : children.map((child) => shapeOf(child, node, file)) };
}

function parseOf(file) {
  const { root, problems } = file.yaml;
  return {
    root: root && shapeOf(root, undefined, file),
    problems: problems.map(({ start, end, reason, hole }) => [start, end, reason, hole.start, hole.end]),
  };
}

test('an edit leaves the values of other entries as the same objects', () => {
  const before = new SourceFile('agent.cordis.yml', SAMPLE);
  const values = before.yaml.root.value;
  const after = before.withText(SAMPLE.replace('three', 'four')).following(before);
  expect(after.yaml.root.value.map((value, index) => value === values[index])).toEqual([
    true,
    false,
    false,
    true,
    true,
    true,
    true,
    true,
  ]);
});

test('a mistake in one entry leaves the others as they were', () => {
  const before = new SourceFile('agent.cordis.yml', SAMPLE);
  const { value } = before.yaml.root;
  const { root, problems } = before.withText(SAMPLE.replace('- 1', '- @1')).following(before).yaml;
  expect(problems).toHaveLength(1);
  expect(root.value.at(-1)).toBe(value.at(-1));
});

test('a dash that becomes a document marker is one', () => {
  const before = new SourceFile('agent.cordis.yml', '- a\n- \n- b\n');
  parseOf(before);
  const { problems } = before.withText('- a\n---\n- \n- b\n').following(before).yaml;
  expect(problems.map(({ reason }) => reason)).toEqual(['second document']);
});

test('a key that is only a question mark does not hide the entries after it', () => {
  const { root } = new SourceFile('agent.cordis.yml', '-\n- ?\n- a\n- b\n').yaml;
  expect(root.items.map(({ value }) => value)).toEqual(root.value);
});

test.each([SAMPLE, SAMPLE.replaceAll('\n', '\r\n'), `---\n${SAMPLE}...\n`])(
  'any run of edits gives what a whole parse does (%#)',
  async (sample) => {
    const property = fc.property(mutations, (changes) => {
      let file = new SourceFile('agent.cordis.yml', sample);
      for (const change of changes) {
        parseOf(file);
        file = file.withText(mutate(file.text, [change])).following(file);
        expect(parseOf(file)).toEqual(parseOf(file.withText(file.text)));
      }
    });
    await fc.assert(property, {
      numRuns: Number(process.env.FUZZ_RUNS ?? 600),
      seed: Number(process.env.FUZZ_SEED ?? 1),
    });
  },
  3_600_000,
);
