import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { js } from '../../server/src/yaml/dialect';
import { YamlEditor } from '../../server/src/yaml/editor';
import { pathOf, walk } from '../../server/src/yaml/nodes';
import { Verbatim } from '../../server/src/yaml/render';
import { SourceFile } from '../../server/src/yaml/source-file';
import { anyCollection, anyValue, seeded, spell, spelling } from '../support/arbitraries';

function edited(text, change) {
  const editor = new YamlEditor(new SourceFile('agent.cordis.yml', text));
  change(editor);
  return editor.file.text;
}

it.each([
  ['keeps quotes and comments', "a: 'x' # note\n", (e) => e.set(['a'], "it's"), "a: 'it''s' # note\n"],
  ['keeps the comment of a block', 'a: | # note\n  x\nb: 1', (e) => e.set(['a'], 'y'), "a: 'y' # note\nb: 1"],
  ['fills an empty value', 'a:\nb: 1', (e) => e.set(['a'], 2), 'a: 2\nb: 1'],
  [
    'writes text as a block',
    'a: x # note\nb: 1\n',
    (e) => e.set(['a'], 'one\ntwo'),
    'a: |- # note\n  one\n  two\nb: 1\n',
  ],
  [
    'creates maps',
    '- id: a\r\n',
    (e) => e.set([0, 'config', 'k'], js('1 + 1')),
    '- id: a\r\n  config:\r\n    k: !!js 1 + 1\r\n',
  ],
  [
    'places a key',
    '- id: a\n  config: 1',
    (e) => e.set([0, 'x'], true, ['name', 'id']),
    '- id: a\n  x: true\n  config: 1',
  ],
  ['stays in flow style', '- { id: a }', (e) => e.set([0, 'x'], 'p, q'), "- { id: a, x: 'p, q' }"],
  ['replaces the [] placeholder', '# note\n[]\n', (e) => e.insert([], [{ id: 'a' }]), '# note\n- id: a\n'],
  ['leaves [] behind', '# note\n- id: a\n', (e) => e.remove([0]), '# note\n[]\n'],
  ['fills a comments-only file', '# note', (e) => e.insert([], ['a']), '# note\n- a\n'],
  ['follows the spacing of a list', '- a\n\n- b\n', (e) => e.insert([], ['c']), '- a\n\n- b\n\n- c\n'],
  ['removes the first key of a row', '- id: a\n  name: b\n', (e) => e.remove([0, 'id']), '- name: b\n'],
  ['removes a spaced item', '- a\n\n- b\n\n- c\n', (e) => e.remove([1]), '- a\n\n- c\n'],
  ['renames a key', 'text: | # note\n  a\n', (e) => e.renameKey(['text'], 'prefix'), 'prefix: | # note\n  a\n'],
  ['leaves an alias its value', 'a: &x {k: 1}\nb: *x\n', (e) => e.set(['a', 'k'], 2), 'a: &x {k: 2}\nb:\n  k: 1\n'],
  ['leaves an anchor its value', 'a: &x {k: 1}\nb: *x\n', (e) => e.set(['b', 'k'], 2), 'a: &x {k: 1}\nb:\n  k: 2\n'],
  [
    'carries comments along',
    '[]',
    (e) => e.insert([], [{ rows: new Verbatim('# why\n- a', ['a']) }]),
    '- rows:\n    # why\n    - a',
  ],
])('%s', (_name, before, change, after) => {
  expect(edited(before, change)).toBe(after);
});

describe('in any layout', () => {
  /** Runs `check` with an editor and one node of a random document. */
  const forAnyNode = async (check) => {
    const property = fc.property(anyCollection, spelling, fc.nat(), anyValue, (value, layout, pick, fresh) => {
      const file = new SourceFile('agent.cordis.yml', spell(value, layout));
      fc.pre(file.yaml.problems.length === 0);
      const nodes = [];
      walk(file.yaml.root, (node) => nodes.push(node));
      check(new YamlEditor(file), nodes[pick % nodes.length], fresh);
    });
    await fc.assert(property, seeded(400));
  };

  it('any value reads back the same, with another parser too', async () => {
    await forAnyNode((editor, node, fresh) => {
      editor.set(pathOf(node), fresh);
      const value = parse(editor.file.text.replace('\uFEFF', ''), { strict: false, logLevel: 'silent' });
      expect(pathOf(node).reduce((inner, step) => inner[step], value)).toEqual(fresh);
    });
  });

  it('adding to a collection and removing again restores the bytes', async () => {
    await forAnyNode((editor, node, fresh) => {
      const size = (node.items ?? node.pairs)?.length;
      fc.pre(size > 0);
      const path = pathOf(node);
      if (node.kind === 'mapping') editor.set([...path, 'fresh'], fresh);
      else editor.insert(path, [fresh]);
      editor.remove([...path, node.kind === 'mapping' ? 'fresh' : size]);
      expect(editor.file.text).toBe(node.file.text);
    });
  });

  it('anything can be removed', async () => {
    await forAnyNode((editor, node) => {
      fc.pre(node.parent !== undefined);
      editor.remove(pathOf(node));
      expect(Object.keys(editor.node(pathOf(node.parent)).value)).toHaveLength(
        Object.keys(node.parent.value).length - 1,
      );
    });
  });
});

it('refuses a value that is nested more deeply than DSH reads', () => {
  const value = Array.from({ length: 150 }).reduce((inner) => [inner], 'a');
  expect(() => new YamlEditor(new SourceFile('a.yml', 'a: 1\n')).set(['b'], value)).toThrow(/nested too deeply/);
});
