import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isScalar, parseDocument } from 'yaml';
import { get, pathOf, sourceOf, walk } from '../../server/src/yaml/nodes';
import { spanInScalar } from '../../server/src/yaml/scalar-span';
import { SourceFile } from '../../server/src/yaml/source-file';
import { anyCollection, seeded, spell, spelling } from '../support/arbitraries';

const parse = (text, name = 'agent.cordis.yml') => new SourceFile(name, text).yaml;

describe('ranges', () => {
  it.each([
    ['a: plain text  # note', ['a'], 'plain text'],
    ['a: !!js x + 1\nb: 2', ['a'], '!!js x + 1'],
    ['a: |\n  one\n  two\n\n# note\nb: 1', ['a'], '|\n  one\n  two'],
    ['a: &x [1]\nb: *x # note\n\n# more\nc: 1', ['b'], '*x'],
    ['- a\n-\n- c', [2], 'c'],
    ['- [a: 1, b]', [0, 0, 'a'], '1'],
    ['- &first id: x\n  name: y', [0, 'name'], 'y'],
    ['? a\n: 1\n? b\nc: 2', ['c'], '2'],
    ['{a, b: 1}', ['b'], '1'],
    ['\uFEFF- 名: "😀"', [0, '名'], '"😀"'],
    ['a: x\u3000\nb: 1', ['a'], 'x\u3000'],
    ['%YAML 1.2\n---\n- a\n...\n', [0], 'a'],
  ])('in %j', (text, path, expected) => {
    expect(sourceOf(get(parse(text).root, ...path))).toBe(expected);
  });

  it('agree with the yaml package in any layout', async () => {
    const agrees = (value, layout) => {
      const text = spell(value, { ...layout, bom: false });
      const { root, problems } = parse(text);
      fc.pre(problems.length === 0);
      const theirs = parseDocument(text);
      walk(root, (node) => {
        const other = theirs.getIn(pathOf(node), true);
        if (!isScalar(other)) return expect(node.items?.length ?? node.pairs.length).toBe(other.items.length);
        expect(sourceOf(node).trimEnd()).toBe(text.slice(other.range[0], other.range[1]).trimEnd());
      });
    };
    await fc.assert(fc.property(anyCollection, spelling, agrees), seeded(500));
  });

  it.each([
    'a: x {{y}} z',
    "a: 'it''s {{y}}'",
    'a: "\\u4e2d\\n\\"{{y}}"',
    'a: >- # {{y}}\n  one\n\n    {{y}}\r\n',
    'a: one\n  {{y}}',
  ])('reach into the scalar of %j', (text) => {
    const node = get(parse(text).root, 'a');
    const from = node.value.indexOf('{{');
    expect(spanInScalar(node, from, from + 5)).toMatchObject({
      start: text.lastIndexOf('{{'),
      end: text.lastIndexOf('}}') + 2,
    });
  });
});

describe('a broken row', () => {
  it.each([
    ['  name: @scope/x', '@scope/x'],
    ["  name: 'open", "'open"],
    ['  name: "open', '"open'],
    ['  name', 'name'],
    ['  inject: [a, b', '[a, b'],
    ['  disabled: !js x', '!js x'],
    ['  text: a: b', ': b'],
    ['\tname: x', '\tname: x'],
    [' name: x', 'name: x'],
    ['  id: again', 'id: again'],
    ['  config: *nothing', 'config: *nothing'],
  ])('%j gives one problem and leaves the others', (line, blamed) => {
    const { root, problems } = parse(`- id: a\n  name: 'a'\n- id: b\n${line}\n- id: c\n  name: 'c'\n`);
    expect(problems.map(sourceOf)).toEqual([blamed]);
    expect(root.value.map((row) => row.id)).toEqual(['a', 'b', 'c']);
  });

  it('does not hide a second one', () => {
    expect(parse('- name: @a\n- name: ok\n- name: @b\n').problems.map(sourceOf)).toEqual(['@a', '@b']);
  });
});

describe('limits', () => {
  it('refuse an alias inside its own anchor', () => {
    expect(parse('- &a [*a]').problems[0].reason).toBe('cycle');
  });

  it('refuse aliases that multiply', () => {
    const levels = Array.from({ length: 9 }, (_, n) => `- &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
    expect(parse(['- &a0 x', ...levels].join('\n'))).toMatchObject({
      root: undefined,
      problems: [{ reason: 'nodes' }],
    });
  });
});

it('reads only the front matter of Markdown', () => {
  expect(parse('---\r\nname: a\r\n---\r\nnot: [yaml', 'SKILL.md')).toMatchObject({
    root: { value: { name: 'a' } },
    problems: [],
  });
});
