import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Draft } from '../../server/src/edits/draft';
import { gateHints, lenses } from '../../server/src/features/language/annotations';
import { hover } from '../../server/src/features/language/hover';
import { definitions, links, references, renaming } from '../../server/src/features/language/navigation';
import { homeSymbols, outline } from '../../server/src/features/language/symbols';
import { atCursor } from '../support/cursor';
import { PATCH, PRESET, TestHome } from '../support/home';
import { homeOn, PTC_ERA } from '../support/later-release';

function places(find, marked, options) {
  const { home, document, offset } = atCursor(marked, options);
  return find(document, offset).map(
    ({ file, start }) =>
      `${relative(home.directory, file.path).replaceAll('\\', '/')}:${file.positionAt(start).line + 1}`,
  );
}

function hoverText(marked) {
  const { document, offset } = atCursor(marked);
  return hover(document, offset)?.contents.value;
}

const INSERT =
  "- insert:\n    - id: notes\n      name: '~mcp-client'\n      config: { serverName: n, transport: stdio, command: a, env: { API_TOKEN: hunter2hunter2 } }\n";
const BUNDLE = 'profiles/web/node_modules/extra';
const WITH_BUNDLE = {
  'profiles/web/package.json': JSON.stringify({ dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', 'extra'] } } }),
  [`${BUNDLE}/package.json`]: JSON.stringify({ name: 'extra', dsh: { bundle: { patch: './rows.yml' } } }),
  [`${BUNDLE}/rows.yml`]: INSERT,
};

describe('hover', () => {
  test.each([
    [
      'a config key',
      "- name: '~tool-web'\n  config:\n    searchTime¦outMs: 1",
      /searchTimeoutMs\?: number[^]*Default: `30000`/,
    ],
    ['a choice', "- name: '~mcp-client'\n  config:\n    trans¦port: stdio", /'stdio' \| 'streamable-http'/],
    ['a plugin', "- name: '~tool-¦fs'", /Tools: .*`write`/],
    ['a row key', '- iso¦late: {}', /isolate\?/],
    ['a gate', "- name: x\n  disabled: !!js process.plat¦form === 'win32'", /on for linux.*off for win32/],
    ['a variable', "- name: '~persona'\n  config:\n    text: On {{mo¦del}}", /`model` comes from/],
    ['a key beside a syntax error', "- name: @x\n- name: '~tool-web'\n  config:\n    fe¦tch: true", /boolean/],
  ])('%s', (_title, marked, text) => expect(hoverText(marked)).toMatch(text));

  test('a patch entry shows before and after, without secrets', () => {
    const text = hoverText({ [PATCH]: INSERT, 'cordis.patch.yml': '- id: no¦tes\n  config: { command: b }' });
    expect(text).toMatch(/Before:[^]*command: a[^]*After:[^]*command: b/);
    expect(text).not.toContain('hunter2');
  });

  test("a preset's name stays text", () => {
    const files = {
      [PRESET]: '[]',
      '.agent-presets/mine/preset.yml': 'name: "[a](command:b)"',
      'settings.yaml': 'agent-presets:\n  default: mi¦ne',
    };
    expect(hoverText(files)).toBe('**\\[a\\]\\(command:b\\)**');
  });
});

describe('definition', () => {
  test.each([
    [
      'of a patch id, in a bundle',
      { ...WITH_BUNDLE, [PATCH]: '- id: no¦tes\n  disabled: true' },
      [`${BUNDLE}/rows.yml:2`],
    ],
    [
      'of a local module',
      { [PRESET]: '- name: ./x¦.mjs?v=2', '.agent-presets/mine/x.mjs': 'export function apply() {}' },
      ['.agent-presets/mine/x.mjs:1'],
    ],
    [
      'of a consumer',
      "- name: cordis:group\n  isolate: { compaction: true }\n  config:\n    - name: '~compaction-basic'\n    - name: '~command-com¦pact'",
      [`${PRESET}:4`],
    ],
    [
      'of a tool',
      "- name: '~tool-fs'\n- name: '~tool-subagent'\n  config: { toolFilter: { deny: [wri¦te] } }",
      [`${PRESET}:1`],
    ],
    [
      'of an isolated service',
      "- name: cordis:group\n  isolate: { compa¦ction: true }\n  config:\n    - name: '~compaction-basic'",
      [`${PRESET}:4`],
    ],
    ['of an alias', '- config: &a { x: 1 }\n- config: *¦a', [`${PRESET}:1`]],
    ['of the default preset', { [PRESET]: '[]', 'settings.yaml': 'agent-presets:\n  default: mi¦ne' }, [`${PRESET}:1`]],
  ])('%s', (_title, marked, wanted) => expect(places(definitions, marked)).toEqual(wanted));
});

describe('an id across layers', () => {
  const layers = {
    [PATCH]: `${INSERT}- id: notes # mine\n  disabled: true\n`,
    'cordis.patch.yml': '- id: "no¦tes"\n  disabled: false\n',
  };
  const rename = (marked, name) => {
    const { home, document, offset } = atCursor(marked);
    const draft = new Draft(home.model);
    renaming(document, offset).apply(draft, name);
    return draft.changes.map(({ after }) => after.text.match(/id: .*/g)).flat();
  };

  test('is found', () =>
    expect(places(references, layers)).toEqual([`${PATCH}:2`, `${PATCH}:5`, 'cordis.patch.yml:1']));
  test('is found without its declaration', () =>
    expect(places((...at) => references(...at, false), layers)).toEqual([`${PATCH}:5`, 'cordis.patch.yml:1']));
  test('is not renamed to several lines', () => expect(() => rename(layers, 'a\nb')).toThrow('one line'));
  test('is renamed', () => expect(rename(layers, 'memo')).toEqual(['id: memo', 'id: memo # mine', 'id: "memo"']));
  test('is not renamed to one that is taken', () => expect(() => rename(layers, 'tool-web')).toThrow('already has'));
  test('is not renamed if a bundle defines it', () =>
    expect(() => rename({ ...WITH_BUNDLE, [PATCH]: '- id: no¦tes' }, 'x')).toThrow('cannot be renamed'));
});

test('the outline nests groups and survives a syntax error', () => {
  const { document } = atCursor('¦- id: a\n  name: @x\n- id: g\n  name: cordis:group\n  config:\n    - id: b\n');
  expect(outline(document).map(({ name, children }) => [name, children.map((child) => child.name)])).toEqual([
    ['a', []],
    ['g', ['b']],
  ]);
});

test('workspace symbols cover presets, skills and rows', () => {
  const { home } = atCursor({
    [PRESET]: '¦- id: miner\n  name: x',
    '.agent-presets/mine/skills/mining/SKILL.md': '---\nname: mining\ndescription: d\n---\n',
  });
  expect(homeSymbols(home.model, 'min').map(({ name }) => name)).toEqual(['mine', 'mining', 'miner']);
});

test('paths that exist are links', () => {
  const { home, document } = atCursor({
    [PRESET]: '¦- name: ./x.mjs\n- name: ./gone.mjs',
    '.agent-presets/mine/x.mjs': '',
  });
  expect(links(document).map(({ path }) => path)).toEqual([home.path('.agent-presets/mine/x.mjs')]);
});

test('gates show their value on the chosen platform', () => {
  const gates = ["process.platform === 'win32'", "process.platform !== 'win32'", 'process.env.A'];
  const { document } = atCursor(`¦${gates.map((gate) => `- name: x\n  disabled: !!js ${gate}\n`).join('')}`, {
    platform: 'win32',
  });
  expect(gateHints(document).map(({ label }) => label)).toEqual([
    'off for win32',
    'on for win32',
    'decided when DSH starts',
  ]);
});

test('Verify is offered above a preset only if there is a DSH to run', () => {
  const files = { [PRESET]: '[]' };
  const offers = (home) =>
    lenses(home.workspace.document(home.path(PRESET))).some(({ command }) => command.command === 'dsh.verify');
  expect([offers(homeOn(PTC_ERA, files)), offers(new TestHome(files))]).toEqual([true, false]);
});
