import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Lexer, parseDocument } from 'yaml';
import { repairForCoreYaml } from '../../server/src/yaml/core-repairs';
import { get, sourceOf } from '../../server/src/yaml/nodes';
import { renderBlock } from '../../server/src/yaml/render';
import { SourceFile } from '../../server/src/yaml/source-file';
import { anyCollection, seeded, spell, spelling } from '../support/arbitraries';
import { PATCH, PRESET, TestHome } from '../support/home';
import { mutate, mutations } from '../support/mutations';

const CORE_RELEASE = '0.4.0-rc.2';
const JS_YAML_RELEASE = '0.2.0-rc.2';

const createCoreFile = (text) => new SourceFile('cordis.patch.yml', text).withParser('yaml');

/** The `yaml` package with DSH's options. Returns undefined if DSH would reject `text`. */
function parseAsDsh(text) {
  const customTags = [{ tag: 'tag:yaml.org,2002:js', resolve: (source) => ({ __jsExpr: source }) }];
  const document = parseDocument(text, { schema: 'core', customTags, logLevel: 'error' });
  if (document.errors.length + document.warnings.length > 0) return undefined;
  try {
    return { value: document.toJS() };
  } catch {
    return undefined;
  }
}

function expectAgreement(file) {
  const { root, problems } = file.yaml;
  // A cyclic value is refused with either parser.
  if (problems.some(({ reason }) => reason === 'cycle')) return;
  const actual = problems.length > 0 ? undefined : { value: root?.value ?? null };
  const format = (result) => inspect(result, { depth: null });
  expect(format(actual), JSON.stringify(file.text)).toBe(format(parseAsDsh(file.text)));
}

const listProblems = (home) => home.findings().filter(({ severity }) => ['error', 'warning'].includes(severity));
const checkFiles = (files, target = CORE_RELEASE) => listProblems(new TestHome(files, { target }));

/** A patch that declares a preset with one row, whose config starts on line 10. */
const declareRow = (name, config) => `- insert:
    - id: preset-mine
      name: '~agent-preset'
      config:
        id: mine
        plugins:
          - id: row
            name: '~${name}'
            config:
${config.replaceAll(/^/gm, ' '.repeat(14))}
`;

afterEach(() => vi.restoreAllMocks());

describe('text that only js-yaml accepts', () => {
  test.each([
    ['prefix: "one\ntwo\nthree"', 11, /quoted text must be indented/, 'prefix: "one\n  two\n  three"'],
    ["prefix: 'one\n# two'", 11, /quoted text must be indented/, "prefix: 'one\n  # two'"],
    ['{ prefix: "one"#note\n}', 10, /space before "#"/, '{ prefix: "one" #note\n}'],
    ['prefix: "one"#note', 10, /space before "#"/, 'prefix: "one" #note'],
  ])('%j gives one error and a fix', async (config, line, message, expected) => {
    const files = { [PATCH]: declareRow('persona', config) };
    expect(checkFiles(files, JS_YAML_RELEASE)).toEqual([]);
    const home = new TestHome(files, { target: CORE_RELEASE });
    expect(listProblems(home)).toMatchObject([
      { rule: 'yaml-syntax', severity: 'error', line, message: expect.stringMatching(message) },
    ]);
    await home.run('fixAll', { paths: [home.path(PATCH)] });
    expect(home.read(PATCH)).toBe(declareRow('persona', expected).replaceAll('~', '@deepseek-ai/dsh-'));
  });

  test.each([
    ['- a: [\n  b,\n   c\n  ]\n', '- a: [\n    b,\n     c\n  ]\n'],
    ['- a: {\r\n    b: 1\r\n}\r\n', '- a: {\r\n    b: 1\r\n  }\r\n'],
    ['- a: [#x\n  b,#y\n  c]#z\n', '- a: [ #x\n    b, #y\n    c] #z\n'],
    ['- a: "b\n- c"\n- d\n', '- a: "b\n    - c"\n- d\n'],
    ['- a: "b"\r  c: d\r', '- a: "b"\n  c: d\n'],
  ])('repairForCoreYaml repairs %j', (text, expected) => {
    expect(parseAsDsh(text)).toBeUndefined();
    expect(repairForCoreYaml(createCoreFile(text), false).text).toBe(expected);
    expect(parseAsDsh(expected)).toEqual({ value: new SourceFile('', text).yaml.root.value });
  });

  test('a byte order mark is an error before a dash, but not before a comment', () => {
    const entry = '- id: session-stats\n  disabled: true\n';
    expect(parseAsDsh(`\uFEFF${entry}`)).toBeUndefined();
    expect(checkFiles({ [PATCH]: `\uFEFF${entry}` })).toMatchObject([
      { rule: 'yaml-syntax', line: 1, message: expect.stringContaining('byte order mark') },
    ]);
    expect(checkFiles({ [PATCH]: `\uFEFF# note\n${entry}` })).toEqual([]);
  });

  test.each([99, 100])('an anchor with %i aliases has the verdict of DSH', (count) => {
    const file = createCoreFile(`- &a x\n${'- *a\n'.repeat(count)}`);
    expect(file.yaml.problems).toHaveLength(count - 99);
    expectAgreement(file);
  });
});

describe('values', () => {
  test.each([
    '0b101',
    '-0x1F',
    '+0o7',
    '-.5',
    '-0',
    '1e999',
    '!!js',
    '!!binary aGk=',
    'a\u0001b',
    '!!set {a}',
    '{~: 1}',
  ])('%j has the value of DSH and a node', (source) => {
    const file = createCoreFile(`- id: first\n- key: ${source} # note\n  next: 1\n`);
    expect(file.yaml.problems).toEqual([]);
    expectAgreement(file);
    expect(sourceOf(get(file.yaml.root, 1, 'key'))).toBe(source);
  });

  test('a binary number is a config error only with the yaml package', () => {
    const files = { [PATCH]: declareRow('tool-fs', 'readLimit: 0b1000000') };
    expect(checkFiles(files)).toMatchObject([{ rule: 'config-value', severity: 'error', line: 10 }]);
    expect(checkFiles(files, JS_YAML_RELEASE)).toEqual([]);
  });

  test('a __jsExpr map with a literal is evaluated only by releases that use js-yaml', () => {
    const files = { [PATCH]: declareRow('tool-fs', 'readLimit: { __jsExpr: 64 }') };
    expect(checkFiles(files, JS_YAML_RELEASE)).toEqual([]);
    expect(checkFiles(files)).toMatchObject([{ rule: 'config-value', severity: 'error', line: 10 }]);
    const disabled = { [PATCH]: '- id: session-stats\n  disabled: { __jsExpr: true }\n' };
    expect(checkFiles(disabled, JS_YAML_RELEASE)).toEqual([]);
  });

  test('a tag that only js-yaml rejects is not reported beside a real error', () => {
    const { problems } = createCoreFile('- a: !!binary aGk=\n  b: 1\n  c: @d\n- e: !!js\n').yaml;
    expect(problems.map(sourceOf)).toEqual(['@d']);
  });

  test('renderBlock quotes strings that either parser reads as a number', () => {
    const value = ['-.5', '0b1', '1e999'];
    expect(parseAsDsh(renderBlock(value))).toEqual({ value });
  });
});

const SAMPLE = `# header
- id: a
  disabled: !!js process.platform === 'win32' # note
  config:
    list: [x, "y", { k: -1.5 }]
    map: {
      k: 'v',
    }
    text: |
      one

      two
    quoted: "one
      two"
- insert:
  - id: b
    empty:
- id: c
`;

describe('agreement with the yaml package', () => {
  test.each([SAMPLE, `${SAMPLE}- &web\n  k: v\n- *web\n`])(
    'holds for mutated text, parsed whole or after an edit (%#)',
    async (sample) => {
      const previous = createCoreFile(sample);
      expectAgreement(previous);
      await fc.assert(
        fc.property(mutations, (changes) => {
          const text = mutate(sample, changes);
          expectAgreement(createCoreFile(text));
          expectAgreement(createCoreFile(text).following(previous));
        }),
        seeded(250),
      );
    },
  );

  test.each(['-\n# c\n v\n- w\n', '- [a\n#\n  ]\n', '- a: >\n    b\n     \n- c\n'])('holds for %j', (text) => {
    expectAgreement(createCoreFile(text));
  });

  test('holds for generated documents', async () => {
    await fc.assert(
      fc.property(anyCollection, spelling, (value, style) => expectAgreement(createCoreFile(spell([value], style)))),
      seeded(200),
    );
  });
});

describe('cost', () => {
  test('an ordinary file does not reach the yaml package', () => {
    const lex = vi.spyOn(Lexer.prototype, 'lex');
    for (const text of [SAMPLE, SAMPLE.replaceAll('\n', '\r\n'), `${SAMPLE}- &web\n  k: v\n- *web\n`])
      expect(createCoreFile(text).yaml.problems).toEqual([]);
    expect(lex).not.toHaveBeenCalled();
  });

  test('an unusual entry is parsed alone, and not again after an edit elsewhere', () => {
    const lex = vi.spyOn(Lexer.prototype, 'lex');
    const text = `${SAMPLE}- bits: 0b1\n- id: last\n`;
    const first = new SourceFile('cordis.patch.yml', text);
    const { value } = get(first.withParser('yaml').yaml.root, 3);
    const second = new SourceFile(first.path, text.replace('id: b', 'id: longer')).following(first);
    const entry = get(second.withParser('yaml').yaml.root, 3);
    expect(entry.value).toBe(value);
    expect(sourceOf(entry)).toBe('bits: 0b1');
    expect(lex.mock.calls).toEqual([['- bits: 0b1\n-']]);
  });

  test('deep nesting behind an earlier error does not overflow the stack', () => {
    const { problems } = createCoreFile(`- a: "\0"\n  b: ${'['.repeat(50_000)}\n`).yaml;
    expect(problems).toHaveLength(1);
  });
});

describe('a bundle patch that DSH cannot load', () => {
  const BUNDLE = 'profiles/web/node_modules/kit';
  const manifest = JSON.stringify({ name: 'kit', version: '1.0.0', dsh: { bundle: { patch: './cordis.patch.yml' } } });
  const bundles = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app', 'kit'];
  const installBundle = (patch) => ({
    'profiles/web/package.json': JSON.stringify({ dsh: { profile: { bundles } } }),
    [`${BUNDLE}/package.json`]: manifest,
    [`${BUNDLE}/cordis.patch.yml`]: patch,
  });
  const skipped = expect.stringContaining('DSH skips the whole bundle.');

  test.each([
    ['yaml-syntax', '- id: @a\n'],
    ['not-a-list', '# nothing\n'],
    ['not-a-list', 'id: a\n'],
    ['patch-shape', '- text\n'],
    ['file-unreadable', Buffer.from('[]\n', 'utf16le')],
  ])('%s is a warning where DSH skips the bundle (%#)', (rule, patch) => {
    expect(checkFiles(installBundle(patch))).toMatchObject([{ rule, severity: 'warning', message: skipped }]);
    expect(checkFiles(installBundle(patch), '0.1.5-rc.3')).toMatchObject([{ rule, severity: 'error' }]);
  });

  test("the release's parser decides whether the bundle is skipped", () => {
    const files = installBundle('- id: "session-stats"#note\n  disabled: true\n');
    const getErrorKind = (target) => new TestHome(files, { target }).model.host.bundles().at(-1).error?.kind;
    expect([JS_YAML_RELEASE, CORE_RELEASE].map(getErrorKind)).toEqual([undefined, 'patch']);
  });

  test('a checkout keeps its error and names the outcome', () => {
    const files = { 'kit/package.json': manifest, 'kit/cordis.patch.yml': '- id: @a\n' };
    const home = new TestHome(files, { target: CORE_RELEASE });
    expect(home.workspace.findings(home.path('kit/cordis.patch.yml'))).toMatchObject([
      { rule: 'yaml-syntax', severity: 'error', message: skipped },
    ]);
  });
});

test.each(['0.1.0-rc.8', CORE_RELEASE])(
  'block entries after a flow list are explained and fixed on %s',
  async (target) => {
    const rest = '- id: session-stats\n  disabled: true\n- id: timer\n  disabled: false\n';
    const home = new TestHome({ [PATCH]: `[ { id: ui-goal, disabled: true } ]\n${rest}` }, { target });
    expect(listProblems(home)).toMatchObject([
      { severity: 'error', line: 2, message: expect.stringContaining('cannot follow a list in brackets') },
    ]);
    await home.run('fixAll', { paths: [home.path(PATCH)] });
    expect(home.read(PATCH)).toBe(`- { id: ui-goal, disabled: true }\n${rest}`);
  },
);

describe('migrate', () => {
  const entry = '- id: "session-stats"#note\n  disabled: true\n';
  const rows = `- id: persona\n  name: '~persona'\n  config:\n    prefix: "one\n    two"\n- id: files\n  name: '~tool-fs'\n  config:\n    readLimit: 0b1000000\n`;
  const files = { [PRESET]: rows, [PATCH]: entry, 'cordis.patch.yml': entry };

  test.each(['0.1.5-rc.3', CORE_RELEASE])('repairs the rows and both patches when run on %s', async (target) => {
    const home = new TestHome(files, { target });
    await home.run('migrate', { to: CORE_RELEASE });
    expect(home.read('cordis.patch.yml')).toBe(entry.replace('#', ' #'));
    const [first, { insert }] = parseAsDsh(home.read(PATCH)).value;
    expect(first).toEqual({ id: 'session-stats', disabled: true });
    expect(insert[0].config.plugins).toMatchObject([{ config: { prefix: 'one two' } }, { config: { readLimit: 64 } }]);
  });

  test('keeps the text for a target that uses js-yaml', async () => {
    const home = new TestHome(files, { target: '0.1.5-rc.3' });
    await home.run('migrate', { to: JS_YAML_RELEASE });
    expect(home.read('cordis.patch.yml')).toBe(entry);
    expect(home.read(PATCH)).toContain('0b1000000');
  });
});
