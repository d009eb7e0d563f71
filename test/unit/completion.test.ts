import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { complete, opensList } from '../../server/src/features/completion/complete';
import { atCursor } from '../support/cursor';
import { expand, PATCH, PRESET } from '../support/home';

function offered(marked, options) {
  const { document, offset } = atCursor(marked, options);
  return complete(document, offset, { snippets: false }).map(({ label }) => label);
}

function accept(marked, label, options) {
  const { document, offset } = atCursor(marked, options);
  const item = complete(document, offset, { snippets: false }).find(
    (item) => item.label === label.replace('~', '@deepseek-ai/dsh-'),
  );
  return item && TextDocument.applyEdits(document.file.document, [item.textEdit, ...(item.additionalTextEdits ?? [])]);
}

const WEB = "- id: web\n  name: '~tool-web'\n";
const MCP = "- name: '~mcp-client'\n  config:\n";
const GROUP = '- id: g\n  name: cordis:group\n  group: true\n';
const DECLARED = "- insert:\n    - name: '~agent-preset'\n      config:\n        id: mine\n        plugins:\n";

describe('accepting', () => {
  test.each([
    ['a package, quoted', '- name: ¦', '~tool-fs', "- name: '~tool-fs'"],
    ['after an unquoted @', '- name: @deep¦\n- id: b', '~tool-fs', "- name: '~tool-fs'\n- id: b"],
    ['inside closed quotes', "- name: '@deepseek-ai/dsh-tool-¦web'", '~tool-fs', "- name: '~tool-fs'"],
    ['inside an open quote', "- name: '@deep¦\n- name: 'x'", '~tool-fs', "- name: '~tool-fs'\n- name: 'x'"],
    ['straight after the colon', '- name:¦', '~tool-fs', "- name: '~tool-fs'"],
    [
      'with required config',
      '- id: a\n  name: ¦',
      '~tool-todo',
      "- id: a\n  name: '~tool-todo'\n  config:\n    allowParallelInProgress: true",
    ],
    [
      'with required config, nested',
      `${GROUP}  config:\n    - name: to¦`,
      '~tool-todo',
      `${GROUP}  config:\n    - name: '~tool-todo'\n      config:\n        allowParallelInProgress: true`,
    ],
    ['without a second config', '- name: ¦\n  config: {}', '~tool-todo', "- name: '~tool-todo'\n  config: {}"],
    ['in a flow map', '- { id: a, name: ¦ }', '~tool-fs', "- { id: a, name: '~tool-fs' }"],
    ['in an unclosed flow map', '- { id: a, name: ¦', '~tool-fs', "- { id: a, name: '~tool-fs'"],
    ['a whole row in an empty file', '¦', 'tool-fs', "- id: tool-fs\n  name: '~tool-fs'"],
    [
      'a whole row with a fresh id',
      '- id: tool-fs\n  name: x\n- ¦',
      'tool-fs',
      "- id: tool-fs\n  name: x\n- id: tool-fs-2\n  name: '~tool-fs'",
    ],
    ['a whole row without its dash', `${WEB}tool¦`, 'tool-fs', `${WEB}- id: tool-fs\n  name: '~tool-fs'`],
    [
      'a row key on a blank line between two',
      '- id: a\n- id: b\n  ¦\n  name: x',
      'disabled',
      '- id: a\n- id: b\n  disabled: \n  name: x',
    ],
    [
      'a half-typed key before another',
      `${WEB}  config:\n    fet¦\n    search: true`,
      'fetch',
      `${WEB}  config:\n    fetch: \n    search: true`,
    ],
    ['a key that has its colon', `${WEB}  config:\n    fe¦x: false`, 'fetch', `${WEB}  config:\n    fetch: false`],
    ['a map key opens a line', `${WEB}  con¦`, 'config', `${WEB}  config:\n    `],
    ['a key on the line of its map', `${WEB}  config: ¦`, 'fetch', `${WEB}  config:\n    fetch: `],
    ['the same, half typed', `${WEB}  config:  fe¦\n- id: b`, 'fetch', `${WEB}  config:\n    fetch: \n- id: b`],
    ['the same, straight after the colon', `${WEB}  config:¦`, 'fetch', `${WEB}  config:\n    fetch: `],
    [
      'the same, after a dash',
      "- config: ¦\n  name: '~tool-web'",
      'fetch',
      "- config:\n    fetch: \n  name: '~tool-web'",
    ],
    ['the same, before a comment', `${WEB}  config: ¦ # a`, 'fetch', `${WEB}  config: { fetch:  } # a`],
    [
      'the same, in braces',
      "- { name: '~tool-web', config: ¦ }",
      'fetch',
      "- { name: '~tool-web', config: { fetch:  } }",
    ],
    ['the same, for a service', `${GROUP}  isolate: ¦`, 'planMode', `${GROUP}  isolate:\n    planMode: true`],
    [
      'a whole row on the line of its list',
      `${GROUP}  config: ¦`,
      'tool-fs',
      `${GROUP}  config:\n    - id: tool-fs\n      name: '~tool-fs'`,
    ],
    ['a value', `${WEB}  config:\n    fetch: ¦`, 'false', `${WEB}  config:\n    fetch: false`],
    ['a choice', `${MCP}    transport: ¦`, 'stdio', `${MCP}    transport: stdio`],
    [
      'a gate',
      `${WEB}  disabled: !!j¦`,
      "!!js process.platform === 'win32'",
      `${WEB}  disabled: !!js process.platform === 'win32'`,
    ],
    ['a service', `${GROUP}  isolate:\n    ¦`, 'planMode', `${GROUP}  isolate:\n    planMode: true`],
    [
      'a variable',
      "- name: '~persona'\n  config:\n    text: |\n      In {{c¦}}.",
      'cwd',
      "- name: '~persona'\n  config:\n    text: |\n      In {{cwd}}.",
    ],
    [
      'beside a broken row',
      `- name: "open\n${WEB}  config:\n    ¦`,
      'fetch',
      `- name: "open\n${WEB}  config:\n    fetch: `,
    ],
    ['after emoji', "- { id: '😀中', name: ¦ }", '~tool-fs', "- { id: '😀中', name: '~tool-fs' }"],
    [
      'in a CRLF file',
      '- id: a\r\n  name: ¦\r\n',
      '~tool-todo',
      "- id: a\r\n  name: '~tool-todo'\r\n  config:\r\n    allowParallelInProgress: true\r\n",
    ],
    ['in place of an empty list', '# mine\n[]¦\n', 'tool-fs', "# mine\n- id: tool-fs\n  name: '~tool-fs'\n"],
    ['below an empty list', '# mine\n[]\nto¦', 'tool-fs', "# mine\n- id: tool-fs\n  name: '~tool-fs'"],
    ['an entry below an empty list', { [PATCH]: '[]\r\n- id: ¦' }, 'tool-web', '- id: tool-web'],
    [
      'a gate before a comment',
      `${WEB}  disabled: !!js pro¦c # why`,
      "!!js process.platform === 'win32'",
      `${WEB}  disabled: !!js process.platform === 'win32' # why`,
    ],
    ['a list of one', `${WEB}  inject: ¦`, 'tools', `${WEB}  inject: [tools]`],
    ['on the next line of a flow list', `${WEB}  inject: [web,\n    ¦]`, 'tools', `${WEB}  inject: [web,\n    tools]`],
    [
      'a file in a folder',
      { [PRESET]: '- name: ./lib/¦', '.agent-presets/mine/lib/a#1.mjs': '' },
      './lib/a%231.mjs',
      '- name: ./lib/a%231.mjs',
    ],
    ['in an indented list', '  - id: a\n    name: ¦\n', '~tool-fs', "  - id: a\n    name: '~tool-fs'\n"],
  ])('%s', (_title, marked, label, result) => expect(accept(marked, label)).toBe(expand(result)));

  test('a provider comes with its isolate, and the row has no problem', () => {
    const { home } = atCursor('¦');
    home.write(PRESET, accept('- id: plan\n  name: ¦', '~plan-mode'));
    expect(home.read(PRESET)).toContain('isolate:\n    planMode: true');
    expect(home.findings()).toEqual([]);
  });

  test('every whole row is free of errors of its own', () => {
    const { home } = atCursor('¦');
    const faults = offered('- ¦')
      .filter((label) => /^(tool|skill|persona|agent|mcp)/.test(label))
      .flatMap((label) => {
        home.write(PRESET, accept('- ¦', label));
        return home.findings().filter(({ severity, rule }) => severity === 'error' && rule !== 'service-missing');
      });
    expect(faults.map(({ message }) => message)).toEqual([]);
  });
});

describe('offering', () => {
  test.each([
    ['only keys that are missing', `${WEB}  ¦`, ['config', 'disabled'], ['id', 'name']],
    ['the keys of the chosen transport', `${MCP}    transport: stdio\n    ¦`, ['command', 'args'], ['url']],
    ['keys at depth', "- name: '~tool-subagent'\n  config:\n    toolFilter:\n      ¦", ['allow', 'deny'], ['provider']],
    [
      'tool names',
      "- name: '~tool-fs'\n- name: '~tool-subagent'\n  config:\n    toolFilter:\n      deny: [¦]",
      ['write'],
      ['bash'],
    ],
    [
      'tool names in a block list',
      "- name: '~tool-fs'\n- name: '~tool-subagent'\n  config:\n    toolFilter:\n      deny:\n        - wr¦",
      ['write'],
      ['bash'],
    ],
    ['providers', "- name: '~tool-subagent'\n  config:\n    provider: ¦", ['spawn', 'fork'], []],
    ['local files', { [PRESET]: '- name: ./¦', '.agent-presets/mine/x.mjs': '' }, ['./x.mjs'], []],
    ['folders', { [PRESET]: '- name: ./¦', '.agent-presets/mine/lib/x.mjs': '' }, ['./lib/'], []],
    ['only items that are missing', `${WEB}  inject: [web, ¦]`, ['tools'], ['web']],
    ['a variable for a header', `${MCP}    headers:\n      A: ¦`, ["!!js process.env.NAME ?? ''"], []],
    [
      "only the target's plugin as a guard",
      { [PATCH]: '- id: tool-web\n  name: ¦' },
      ['@deepseek-ai/dsh-tool-web'],
      ['@deepseek-ai/dsh-tool-fs'],
    ],
    ['front matter that is not closed yet', { 'skills/a/SKILL.md': '---\nname: a\n¦' }, ['description'], ['name']],
    ['patch targets', { [PATCH]: '- id: ¦' }, ['system-prompt', 'tool-web'], []],
    ["a target's config", { [PATCH]: '- id: tool-web\n  config:\n    ¦' }, ['fetch'], ['id']],
    ['patch entries', { [PATCH]: '- ¦' }, ['insert', 'override', 'insert-row'], ['preset']],
    [
      'metadata',
      { [PRESET]: '[]', '.agent-presets/mine/preset.yml': 'name: A\n¦' },
      ['description', 'order'],
      ['name'],
    ],
    [
      'the default preset',
      { [PRESET]: '[]', 'settings.yaml': 'agent-presets:\n  default: ¦' },
      ['standard', 'mine'],
      [],
    ],
    [
      "a skill's front matter",
      { 'skills/a/SKILL.md': '---\nname: a\n¦\n---\n' },
      ['description', 'user-invocable'],
      ['name'],
    ],
  ])('%s', (_title, marked, wanted, unwanted) => {
    const labels = offered(marked);
    expect(wanted.filter((label) => !labels.includes(label))).toEqual([]);
    expect(unwanted.filter((label) => labels.includes(label))).toEqual([]);
  });

  test.each([
    ['a comment', `${WEB}  # con¦`],
    ['prose', "- name: '~persona'\n  config:\n    text: |\n      You ¦"],
    ['the start of a line of prose', "- name: '~persona'\n  config:\n    text: |\n      You\n      ar¦"],
    ["a skill's body", { 'skills/a/SKILL.md': '---\nname: a\n---\nna¦' }],
  ])('nothing in %s', (_title, marked) => expect(offered(marked)).toEqual([]));

  test.each([
    [
      'a schema',
      "const mode = z.union(['a', 'b']); export const Config = z.object({ mode, size: z.natural().default(3), self: Config }); export function apply() {}",
      ["mode 'a' | 'b'", 'size number', 'self undefined'],
    ],
    [
      'what apply reads',
      'export function apply(ctx, options = {}) { const { loud = false } = options; f(options.file, options?.size ?? 3, ctx.x) }',
      ['loud boolean', 'file undefined', 'size number'],
    ],
    ['a pattern', "export default (ctx, { greeting = 'hi', ...rest }) => {}", ['greeting string']],
  ])("a local plugin's keys, from %s", (_title, code, keys) => {
    const files = { [PRESET]: '- name: ./x.mjs?v=2\n  config:\n    s¦', '.agent-presets/mine/x.mjs': code };
    const { document, offset } = atCursor(files);
    expect(complete(document, offset, { snippets: false }).map(({ label, detail }) => `${label} ${detail}`)).toEqual(
      keys,
    );
  });

  test.each([
    ['name: ', true],
    ["name: '", true],
    ['name: ./', true],
    ["name: 'a'", false],
    ['text: You ', false],
  ])('typing the end of "%s" opens the list: %s', (text, opens) =>
    expect(opensList({ text }, text.length)).toBe(opens),
  );

  test("a declared preset's rows, with the keys of its release", () => {
    const labels = offered(
      { [PATCH]: `${DECLARED}          - name: '~persona'\n            config:\n              ¦` },
      { target: '0.1.7' },
    );
    expect(labels).toContain('prefix');
    expect(labels).not.toContain('text');
  });
});
