import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Document, isCollection, parse, Scalar, visit } from 'yaml';
import { seeded, spelling, userText } from '../support/arbitraries';
import { done, FORMS } from '../support/forms';
import { expand } from '../support/home';

// The `yaml` package writes and reads the files here, so that our own parser is not its own judge.
const gateOf = (code) => Symbol.for(code);
const JS = {
  tag: 'tag:yaml.org,2002:js',
  identify: (value) => typeof value === 'symbol',
  resolve: gateOf,
  stringify: ({ value }) => JSON.stringify(value.description),
};
const read = (text) => parse(text.replace(/^\uFEFF/, ''), { customTags: [JS], strict: false, logLevel: 'silent' });

const gate = fc.constantFrom(undefined, undefined, gateOf("process.platform === 'win32'"), gateOf('process.env.A'));
const sample = fc.record({ prompt: userText, gates: fc.array(gate, { minLength: 4, maxLength: 4 }), layout: spelling });

function rowsFor({ prompt, gates }) {
  const row = (id, module, index, more) => ({
    id,
    name: expand(`'~${module}`).slice(1),
    ...(gates[index] && { disabled: gates[index] }),
    ...more,
  });
  // Written twice, this becomes an anchor and an alias.
  const shared = { refreshIntervalMs: 1000 };
  return [
    row('persona', 'persona', -1, { config: { prefix: prompt } }),
    row('时间', 'time-context', 0, { config: shared }),
    { id: 'group', name: 'cordis:group', group: true, config: [row('fs', 'tool-fs', 1), row('web', 'tool-web', 2)] },
    row('tmux', 'tmux-context', 3, { config: shared }),
  ];
}

function write(value, { indent, indentSeq, crlf, bom, finalNewline, dice }) {
  const document = new Document(value, { customTags: [JS] });
  let count = 0;
  visit(document, (role, node) => {
    const die = dice[count++ % dice.length];
    if (isCollection(node) && die === 0) node.flow = true;
    if (isCollection(node) && die === 1 && role !== 'value') node.commentBefore = ' 注释 😀';
    if (node instanceof Scalar && role === 'value' && die === 2) node.comment = ' note';
  });
  let text = document.toString({ indent, indentSeq, lineWidth: 0 });
  if (!finalNewline && !/[|>]\d?\+/.test(text)) text = text.slice(0, -1);
  return (bom ? '\uFEFF' : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
}

const declared = (plugins) => [
  { insert: [{ id: 'preset-mine', name: '@deepseek-ai/dsh-agent-preset', config: { id: 'mine', plugins } }] },
];
const findRow = (rows, id) => [...rows, ...rows.find((row) => row.group).config].find((row) => row.id === id);
const anyRow = fc.constantFrom('persona', '时间', 'group', 'fs', 'web', 'tmux');

describe.each([
  { ...FORMS[0], wrap: (rows) => rows },
  { ...FORMS[1], wrap: declared },
])('however $form is spelt', ({ open, file, folderOf, wrap }) => {
  /** `change` runs operations and does the same to the rows as data. Then the file must mean that, and undo must restore it. */
  async function holds(arbitrary, change) {
    const home = open();
    const property = fc.property(sample, arbitrary, async (given, value) => {
      const text = write(wrap(rowsFor(given)), given.layout);
      home.write(file, Buffer.from(text));
      const rows = home.model.find('mine')?.list?.value;
      // The two parsers differ on a few spellings.
      fc.pre(home.model.files.read(home.path(file)).yaml.problems.length === 0);
      fc.pre(rows[0].config.prefix === given.prompt);
      const before = home.snapshot();
      const expected = rowsFor(given);
      let steps = 0;
      const run = async (name, args) => {
        const { status, message } = await home.run(name, { preset: 'mine', ...args });
        expect(['done', 'unchanged'], message).toContain(status);
        if (status === 'done') steps++;
        return home.read(file);
      };
      await change({ run, rows: expected, text, home }, value);

      const after = home.read(file);
      expect(read(after)).toEqual(wrap(expected));
      expect(after.startsWith('\uFEFF')).toBe(given.layout.bom);
      if (text.includes('\n')) expect(after).not.toMatch(given.layout.crlf ? /(?<!\r)\n/ : /\r/);
      while (steps-- > 0) await done(home, 'undo');
      expect(home.snapshot()).toEqual(before);
    });
    await fc.assert(property, seeded(40));
  }

  /** All of `before` is still there, in order, but for one stretch that `after` has in its place. */
  function replaced(before, after) {
    let [head, tail] = [0, 0];
    while (head < before.length && before[head] === after[head]) head++;
    while (tail < Math.min(before.length, after.length) - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    return before.slice(head, before.length - tail);
  }

  it('a toggle changes its row alone, and a second restores the bytes', () =>
    holds(anyRow, async ({ run, rows, text }, row) => {
      const off = await run('switchPresetRow', { row, on: false });
      expect(await run('switchPresetRow', { row, on: true })).toBe(text);
      expect(await run('switchPresetRow', { row, on: false })).toBe(off);
      if (!findRow(rows, row).disabled) expect(replaced(text, off)).toBe('');
      findRow(rows, row).disabled = true;
    }));

  it('any prompt reads back the same', () =>
    holds(userText, async ({ run, rows, text }, prompt) => {
      const after = await run('setPrompt', { text: prompt });
      expect(replaced(text, after)).not.toMatch(/name|注释/);
      expect(after.split('# note').length).toBeGreaterThanOrEqual(text.split('# note').length);
      rows[0].config.prefix = prompt;
    }));

  it('a row is added without touching the others, and its removal restores the bytes', () =>
    holds(userText, async ({ run, rows, text }, section) => {
      const add = () => run('addRow', { module: 'tool-str-replace-editor', config: { description: `${section}.` } });
      expect(replaced(text, await add())).toBe('');
      expect(await run('removeRow', { row: 'tool-str-replace-editor' })).toBe(text);
      await add();
      const name = '@deepseek-ai/dsh-tool-str-replace-editor';
      rows.push({ id: 'tool-str-replace-editor', name, config: { description: `${section}.` } });
    }));

  it('any row can be removed, even one that holds an anchor', () =>
    holds(anyRow, async ({ run, rows }, row) => {
      await run('removeRow', { row });
      const list = rows.some(({ id }) => id === row) ? rows : rows[2].config;
      list.splice(list.indexOf(findRow(rows, row)), 1);
    }));

  it('a copy means the same, and any name and description read back', () =>
    holds(fc.tuple(userText, userText), async ({ home }, [name, description]) => {
      fc.pre(name.trim() !== '' && description.trim() !== '');
      await done(home, 'createPreset', { id: 'copy', from: 'mine', name });
      await done(home, 'setMetadata', { preset: 'copy', field: 'description', value: description });
      expect(home.model.require('copy').list.value).toEqual(home.model.require('mine').list.value);
      expect(home.model.require('copy').metadata.value).toMatchObject({ name, description });
      await done(home, 'newSkill', { preset: 'copy', name: 'notes', description });
      const [, frontMatter] = home.read(`${folderOf('copy')}/skills/notes/SKILL.md`).split(/^---$/m);
      expect(parse(frontMatter)).toEqual({ name: 'notes', description: description.trim() });
      for (let step = 0; step < 3; step++) await done(home, 'undo');
    }));
});
