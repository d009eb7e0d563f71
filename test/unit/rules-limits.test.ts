import { symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { planOf } from '../../server/src/features/fix-all';
import { EXAMPLES } from '../support/examples';
import { PATCH, PRESET, TestHome } from '../support/home';

const SKILL = 'skills/review/SKILL.md';
const METADATA = '.agent-presets/mine/preset.yml';

const said = (files) =>
  new TestHome(files).findings().map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');

describe('a file that is not UTF-8', () => {
  it.each([
    [PRESET, 'error'],
    [PATCH, 'error'],
    ['settings.yaml', 'error'],
    [METADATA, 'warning'],
    [SKILL, 'warning'],
  ])('in UTF-16 gets one finding: %s', (name, severity) => {
    for (const bytes of [utf16('- name: 助手\n'), utf16('- name: 助手\n').swap16()])
      expect(said({ [PRESET]: '[]', [name]: bytes })).toEqual([
        expect.stringMatching(`^${severity} file-unreadable: .*UTF-16`),
      ]);
  });

  it('in GBK gets a warning, and no fix that would write it back', () => {
    const rows = "- name: '@deepseek-ai/dsh-persona'\n  disable: true\n  config:\n    text: ";
    const home = new TestHome({ [PRESET]: Buffer.concat([Buffer.from(rows), Buffer.from([0xc4, 0xe3, 0xba, 0xc3])]) });
    const [slip, encoding] = home.findings();
    expect([slip.rule, encoding.rule, encoding.severity, encoding.line]).toEqual([
      'ignored-key',
      'file-unreadable',
      'warning',
      4,
    ]);
    expect(planOf(home.model, slip.fixes[0])).toBeUndefined();
  });
});

describe('a file past a limit gets one error', () => {
  const bomb = times(12, (level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]\n`);
  const row = (config) => `- name: '~tool-fs'\n  config:\n${config.replaceAll(/^(?=.)/gm, '    ')}`;

  it.each([
    ['too large', PRESET, `[]\n#${' '.repeat(LIMITS.fileBytes)}`, 'not checked'],
    ['an alias bomb', PRESET, row(bomb), 'aliases expanded'],
    ['an alias bomb in a patch', PATCH, row(bomb), 'aliases expanded'],
    ['an alias bomb in settings', 'settings.yaml', bomb, 'aliases expanded'],
    ['an alias bomb in metadata', METADATA, bomb, 'aliases expanded'],
    ['an alias bomb in a skill', SKILL, `---\nname: review\ndescription: Reviews.\n${bomb}---\n`, 'aliases expanded'],
    ['a group that holds itself', PRESET, '- &a\n  name: cordis:group\n  config: [*a]\n', 'never ends'],
    ['a config that holds itself', PRESET, row('&a\nagain: *a\n'), 'never ends'],
    ['deep brackets', PRESET, '['.repeat(100_000), 'nest'],
    ['deep maps', PRESET, row(times(200, (depth) => `${' '.repeat(depth)}a:\n`)), 'nest'],
    ['deep brackets in settings', 'settings.yaml', `a: ${'['.repeat(100_000)}`, 'nest'],
    ['deep brackets in a skill', SKILL, `---\nname: ${'['.repeat(100_000)}\n---\n`, 'nest'],
    [
      'a chain of aliases that nests deeply',
      PRESET,
      row(times(5000, (n) => `a${n}: &a${n} [${n ? `*a${n - 1}` : ''}]\n`)),
      'not checked',
    ],
  ])('%s', (_title, name, text, words) => {
    expect(said({ [PRESET]: '[]', [name]: text })).toEqual([expect.stringMatching(`^error .*${words}`)]);
  });

  it('and so does a script that is nested too deeply', () => {
    const gate = `${'('.repeat(50_000)}true${')'.repeat(50_000)}`;
    expect(said({ [PRESET]: `- name: '~tool-fs'\n  disabled: !!js ${gate}\n` })).toEqual([
      expect.stringMatching('^error js-error'),
    ]);
  });
});

it.each([
  ['rows with one id', times(5000, (n) => `- { id: a, name: ./p${n}.mjs, disabled: true }\n`), 9999],
  ['unknown keys', `- name: '~tool-fs'\n  config:\n${times(5000, (n) => `    unknown${n}: some long text\n`)}`, 5000],
  ['unknown variables', `- name: '~persona'\n  config:\n    text: |\n${times(5000, () => '      {{user}}\n')}`, 5000],
])('reports each of thousands of %s', (_title, rows, count) => {
  expect(said({ [PRESET]: rows })).toHaveLength(count);
});

describe('the time of a check grows no faster than the number of', () => {
  const group = (isolate, rows) => `- name: cordis:group\n  group: true\n  isolate: {${isolate}}\n  config:\n${rows}`;
  const PLUGIN = '.agent-presets/mine/a.js';
  const persona = (text) => `- name: '~persona'\n  config: { text: '${text}' }\n`;
  const cpuTime = (files) => {
    const home = new TestHome(files);
    const before = process.cpuUsage();
    home.findings();
    return process.cpuUsage(before).user;
  };

  it.each([
    ['missing services', PRESET, (n) => times(n, (i) => `- { name: '~plan-mode', inject: [s${i}] }\n`)],
    ['missing patch targets', PATCH, (n) => times(n, (i) => `- insert: [{ id: r${i}, name: a }]\n- id: q${i}\n`)],
    [
      'providers that are off',
      PRESET,
      (n) => times(n, () => group('fs: true', "  - { name: '~fs-local', disabled: true }\n  - name: '~tool-fs'\n")),
    ],
    [
      'isolated names',
      PRESET,
      (n) =>
        group(
          times(n, (i) => `s${i}: true, `),
          "  - name: '~plan-mode'\n".repeat(n),
        ),
    ],
    ['settings', 'settings.yaml', (n) => `other:\n${times(n * 2, (i) => ` k${i}:\n`)}`],
    ['spaces in a variable', PRESET, (n) => persona(`{{a${' '.repeat(n * 5)}b}}`)],
    ['statements in a plugin', PLUGIN, (n) => `export function apply(ctx) {${'ctx.tools.get();'.repeat(n)}}`],
  ])('%s', (_title, name, text) => {
    const [few, many] = [1000, 12_000].map((count) => cpuTime({ [PRESET]: '- name: ./a.js', [name]: text(count) }));
    // Twelve times the input, with as much again for noise. Its square would be 144.
    expect(many / few).toBeLessThan(24);
  });
});

it.each(['profiles/web/package.json', 'profiles/web/node_modules/extra/package.json'])(
  'names the byte order mark that keeps DSH from reading %s',
  (name) => {
    const files = {
      'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["extra"] } } }',
      'profiles/web/node_modules/extra/package.json': '{ "dsh": { "bundle": { "patch": "a.yml" } } }',
      'profiles/web/node_modules/extra/a.yml': '[]',
    };
    expect(said(files)).toEqual([]);
    expect(said({ ...files, [name]: `\uFEFF${files[name]}` })).toEqual([expect.stringContaining('byte order mark')]);
  },
);

it('warns of a preset folder that is a link', () => {
  const home = new TestHome({ 'elsewhere/agent.cordis.yml': '[]', '.agent-presets/other/agent.cordis.yml': '[]' });
  symlinkSync(home.path('elsewhere'), home.path('.agent-presets/mine'), 'junction');
  expect(home.findings()).toMatchObject([
    { rule: 'preset-folder', file: PRESET, message: expect.stringContaining('link') },
  ]);
});

it('stays inside the file, and can plan or refuse every fix, whatever is typed into an example', async () => {
  const home = new TestHome();
  const texts = EXAMPLES.flatMap(({ files }) =>
    [PRESET, PATCH].flatMap((name) => (files[name] ? [[name, files[name]]] : [])),
  );
  const typed = fc.constantFrom(
    '',
    '\n',
    '- ',
    ': ',
    ' #',
    "'",
    '"',
    '[',
    '{',
    '&a ',
    '*a',
    '!!js ',
    '\t',
    '? ',
    '|',
    '🙂',
    '__proto__',
  );
  const property = fc.property(
    fc.constantFrom(...texts),
    fc.nat(),
    fc.nat(6),
    typed,
    ([name, text], place, cut, insert) => {
      const offset = place % text.length;
      home.write(name, text.slice(0, offset) + insert + text.slice(offset + cut));
      for (const { at, message, fixes } of home.workspace.findings(home.path(name))) {
        expect(0 <= at.start && at.start <= at.end && at.end <= at.file.text.length, message).toBe(true);
        for (const fix of fixes) planOf(home.model, fix);
      }
      home.write(name, '[]');
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 500) });
});
