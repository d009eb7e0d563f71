import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { provideLocked } from '../../scripts/tools/dsh';
import { loadSnapshot } from '../../server/src/disk/snapshots';
import { CATALOG_FORMAT } from '../../server/src/release/catalog';
import { PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import {
  declaration,
  DECLARATIVE_ERA,
  installDesktop,
  installRelease,
  packageIn,
  PTC_ERA,
} from '../support/later-release';
import { DSH, SNAPSHOTS, TEST_CACHE } from '../support/places';

const PERSONA = '@deepseek-ai/dsh-persona';
const CACHE = `dsh-preset-ide/catalogs-${CATALOG_FORMAT}`;
const REAL = provideLocked('dsh-prompt');

/** Each test has a cache of its own, which already knows the real DSH. */
let cache;
beforeEach(() => {
  cache = join(scratchFolder(), CACHE);
  cpSync(join(TEST_CACHE, CACHE), cache, { recursive: true });
  vi.stubEnv('XDG_CACHE_HOME', join(cache, '../..'));
  return () => vi.unstubAllEnvs();
});

const problemsIn = (home) => home.findings().map(({ severity, rule, text }) => `${severity} ${rule} ${text}`);
const getSnapshotPlugins = (version) => loadSnapshot(SNAPSHOTS, version).catalog.plugins;
const stateOf = (home) => home.workspace.status.knowledge.state;
const reopened = (home) => new TestHome({}, home.options);

/** A profile with these packages installed, each given as the text of its one module. */
function profileWith(modules) {
  const dependencies = Object.fromEntries(Object.keys(modules).map((name) => [name, '1.0.0']));
  return Object.fromEntries([
    [
      'profiles/web/package.json',
      JSON.stringify({ dependencies, dsh: { profile: { bundles: ['~base', '~web-app'] } } }),
    ],
    ...Object.entries(modules).flatMap(([name, text]) => [
      [
        `profiles/web/node_modules/${name}/package.json`,
        JSON.stringify({ name, version: '1.0.0', type: 'module', main: 'index.js' }),
      ],
      [`profiles/web/node_modules/${name}/index.js`, text],
    ]),
  ]);
}

const COUNTER = `import z from '@deepseek-ai/schemastery';
export const inject = ['tools'];
export const Config = z.object({ limit: z.natural().required() });
export function apply() {}
`;

describe('the real persona and system-prompt of 0.1.5-rc.2', () => {
  /** A laid-out release whose two prompt packages are the published ones. */
  function withRealPrompt(version) {
    const installation = installRelease(version);
    const manifest = join(packageIn(installation, 'dsh'), 'package.json');
    const json = JSON.parse(readFileSync(manifest, 'utf8'));
    for (const name of ['dsh-persona', 'dsh-system-prompt']) {
      symlinkSync(packageIn(REAL, name), packageIn(installation, name), 'junction');
      json.dependencies[`@deepseek-ai/${name}`] = PTC_ERA;
    }
    writeFileSync(manifest, JSON.stringify(json));
    return installation;
  }
  const load = (name) => import(pathToFileURL(createRequire(join(REAL, 'package.json')).resolve(name)).href);
  const OLD = { [PRESET]: "- name: '~persona'\n  config: { text: Hello. }\n" };

  it('take the keys that the snapshot has, and bring their docs', async () => {
    const home = new TestHome(OLD, { installation: withRealPrompt(PTC_ERA) });
    await home.workspace.learn();
    const expected = getSnapshotPlugins(PTC_ERA);
    const shape = ({ config, inject }) => [
      inject,
      Object.entries(config.keys)
        .map(([key, { type, required, default: value }]) => [key, type, required, value])
        .toSorted(),
    ];
    for (const name of [PERSONA, '@deepseek-ai/dsh-system-prompt']) {
      const learned = home.model.setup.catalog.plugins[name];
      expect(learned.approximate).toBeUndefined();
      expect(shape(learned)).toEqual(shape(expected[name]));
    }
    expect(home.model.setup.catalog.plugins[PERSONA].config.keys.suffix.doc).toMatch(/\w+ \w+/);
    expect(problemsIn(home)).toEqual(['error outdated text']);
  });

  it('refuse a preset of 0.1.0, and accept it migrated', async () => {
    const { Config } = await load(PERSONA);
    const home = new TestHome(OLD);
    const config = () => home.model.preset('mine').list.value[0].config;
    expect(() => Config(config())).toThrow(/prefix/);
    await home.run('migrate', { preset: 'mine', to: PTC_ERA });
    expect(Config(config()).prefix).toBe('Hello.');
  });

  it('order the sections as the snapshot does', async () => {
    const { SystemPrompt } = await load('@deepseek-ai/dsh-system-prompt');
    const positions = {
      'plan:policy': 'PLAN_POLICY',
      'context:file-reference': 'FILE_REFERENCE',
      'tools:ptc-only': 'PTC_ONLY',
      'app:web-surface': 'WEB_SURFACE',
      'ui:deliverable-file-references': 'DELIVERABLE_FILE_REFERENCES',
      'tool:subagent_fork': 'TOOL_SUBAGENT',
    };
    const sections = Object.values(getSnapshotPlugins(PTC_ERA)).flatMap(({ registers }) =>
      registers.filter(({ kind }) => kind === 'section'),
    );
    const realOrder = (name) =>
      SystemPrompt.prototype.getSectionOrder(positions[name] ?? name.toUpperCase().replaceAll(/\W/g, '_'));
    expect(sections.length).toBeGreaterThan(20);
    expect(sections.map(({ name, order }) => [name, order])).toEqual(
      sections.map(({ name }) => [name, realOrder(name)]),
    );
  });

  it.each(['0.1.2-rc.1', '9.0.0'])('outrank the snapshot in an installation that calls itself %s', async (version) => {
    const rows = "- name: '~persona'\n  config: { prefix: Hello. }\n";
    const files = version === '0.1.2-rc.1' ? { [PRESET]: rows } : { [PATCH]: declaration('mine', rows) };
    const home = new TestHome(files, { installation: withRealPrompt(version) });
    await home.workspace.learn();
    expect([stateOf(home), problemsIn(home), home.model.preset('mine').prompt.value]).toEqual([
      'learned',
      [],
      'Hello.',
    ]);
  });
});

describe("a profile's own plugins", () => {
  function homeWith(modules, rows) {
    const home = TestHome.withDsh({ ...profileWith(modules), [PRESET]: rows });
    // As DSH links its packages at every start.
    symlinkSync(join(DSH, 'node_modules'), home.path('profiles/node_modules'), 'junction');
    return home;
  }

  it('are checked against their schemas, for any release, and learned once', async () => {
    const name = '@deepseek-ai/dsh-counter';
    const home = homeWith({ [name]: COUNTER }, `- { name: '${name}', config: { limit: many } }\n`);
    expect([stateOf(home), problemsIn(home)]).toEqual(['unlearned', []]);
    await home.workspace.learn();
    expect(problemsIn(home)).toEqual(['error config-value many']);
    expect(stateOf(reopened(home))).toBe('learned');
    home.workspace.configure({ ...home.options, target: '0.1.5' });
    expect(problemsIn(home)).toEqual(['error config-value many']);
  });

  it('cost only themselves when they hang, exit or throw', async () => {
    const broken = {
      'dsh-hangs': 'for (;;);',
      'dsh-exits': 'process.exit(3);',
      'dsh-throws': "throw new Error('no token');",
    };
    const rows = [...Object.keys(broken), 'dsh-counter'].map((name) => `- name: ${name}\n`).join('');
    const home = homeWith({ ...broken, 'dsh-counter': COUNTER }, rows);
    const options = await home.workspace.probeOptions();
    home.workspace.probeOptions = async () => ({ ...options, timeoutMs: 5000 });
    await home.workspace.learn();
    expect(home.workspace.status.knowledge).toEqual({
      state: 'learned',
      notes: [
        expect.stringMatching(/^dsh-hangs: .*no answer/),
        expect.stringMatching(/^dsh-exits: .*status 3/),
        'dsh-throws: no token',
      ],
    });
    expect(problemsIn(home)).toEqual(['error config-missing-key dsh-counter']);

    expect(stateOf(reopened(home))).toBe('learned');
    vi.setSystemTime(Date.now() + 2 * 60 * 60 * 1000);
    onTestFinished(() => void vi.useRealTimers());
    expect(stateOf(reopened(home))).toBe('unlearned');
    expect(stateOf(TestHome.withDsh())).toBe('learned');
  });
});

describe('a release that has --dump-config-schema', () => {
  // The dump's shape is as DSH's source writes it: null and `!!js` beside every value.
  const value = (core, notes) => ({ ...notes, anyOf: [core, { $ref: '#/$defs/loaderExpression' }] });
  const properties = {
    limit: value({ type: 'integer', minimum: 0 }),
    mode: value(
      {
        anyOf: [
          {
            anyOf: [{ anyOf: [{ const: 'fast' }, { type: 'null' }] }, { anyOf: [{ const: 'slow' }, { type: 'null' }] }],
          },
          { type: 'null' },
        ],
      },
      { default: 'fast' },
    ),
    tags: value({ type: ['array', 'null'], items: value({ type: ['string', 'null'], pattern: '^#' }) }),
    tree: value({ $ref: '#/$defs/config0Recursive0' }),
  };
  const $defs = { config0: value({ type: 'object', properties, required: ['limit'] }) };
  /** Dumps that schema for the one plugin, provided that the profile has a row of it, and fails the others. */
  const dumping = (name) => `const { readFileSync } = process.getBuiltinModule('node:fs');
if (process.argv.slice(2).join(' ') !== '--profile web --dump-config-schema') process.exit(2);
const [{ insert }] = JSON.parse(readFileSync(process.env.DSH_HOME + '/profiles/web/cordis.patch.yml', 'utf8'));
const entries = insert.map(({ name }) => ({ name, status: name === '${name}' ? 'partial' : 'error', configRef: '#/$defs/config0' }));
console.log(JSON.stringify({ $defs: ${JSON.stringify($defs)}, 'x-cordis': { entries } }));
process.exitCode = 1;`;
  const BIN = 'node_modules/@deepseek-ai/dsh/lib/bin.js';
  const using = (name) => ({
    [PATCH]: declaration(
      'mine',
      ['{ limit: 1, mode: null, tags: ["#a"], tree: 1 }', '{ limit: 1.5, mode: quick, tags: [a] }', '{}']
        .map((config) => `- { name: '${name}', config: ${config} }\n`)
        .join(''),
    ),
  });
  const faultsIn = (home) => problemsIn(home).filter((line) => line.includes(' config-'));
  const FAULTS = [
    'error config-value 1.5',
    'error config-value quick',
    'error config-value a',
    expect.stringContaining('error config-missing-key'),
  ];

  it('gives the schema of a plugin that only DSH can import', async () => {
    const installation = installRelease(DECLARATIVE_ERA, { [BIN]: dumping('dsh-counter') });
    const home = new TestHome(
      { ...profileWith({ 'dsh-counter': COUNTER }), ...using('dsh-counter') },
      { installation },
    );
    await home.workspace.learn();
    expect(home.workspace.status.knowledge).toEqual({ state: 'learned', notes: [] });
    expect(faultsIn(home)).toEqual(FAULTS);
    expect(home.model.setup.catalog.plugins['dsh-counter'].inject).toEqual(['tools']);
  });

  it('leaves the plugin unchecked when the dump is not what we know', async () => {
    const installation = installRelease(DECLARATIVE_ERA, { [BIN]: 'console.log(\'{ "x-cordis": 1 }\')' });
    const home = new TestHome(
      { ...profileWith({ 'dsh-counter': COUNTER }), ...using('dsh-counter') },
      { installation },
    );
    await home.workspace.learn();
    expect(home.workspace.status.knowledge.notes).toEqual([expect.stringMatching(/^dsh-counter: Cannot find/)]);
    expect(problemsIn(home)).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')("gives the schemas inside DSH Desktop's archive", async () => {
    const resources = scratchFolder();
    const name = '@deepseek-ai/dsh-tool-web';
    await installDesktop(resources, DECLARATIVE_ERA, {
      [`node_modules/${name}/package.json`]: JSON.stringify({ name }),
      [`node_modules/${name}/index.js`]: '',
      'node_modules/@deepseek-ai/dsh-headless/package.json': JSON.stringify({ dependencies: { [name]: '*' } }),
    });
    mkdirSync(join(resources, 'runtime/cli/bin'), { recursive: true });
    writeFileSync(join(resources, 'runtime/cli/bin/dsh'), `#!/usr/bin/env node\n${dumping(name)}`, { mode: 0o755 });
    const home = new TestHome(using(name), { installation: resources });
    await home.workspace.learn();
    expect(faultsIn(home)).toEqual(FAULTS);
    expect(home.model.setup.catalog.plugins[name].inject).toEqual(getSnapshotPlugins(DECLARATIVE_ERA)[name].inject);
  });
});

describe('when things go wrong', () => {
  const WRONG = { [PRESET]: "- name: '~tool-web'\n  config: { fetch: maybe }\n" };

  it.each([
    ['cut short', (text) => text.slice(0, 1000)],
    ['still JSON', (text) => text.replace('"inject":[', '"inject":null,"was":[')],
    ['empty', () => ''],
  ])('a cache entry that is %s is not used', (_what, damage) => {
    expect(stateOf(TestHome.withDsh())).toBe('learned');
    for (const path of readdirSync(cache).map((name) => join(cache, name)))
      writeFileSync(path, damage(readFileSync(path, 'utf8')));
    const home = TestHome.withDsh(WRONG);
    expect([stateOf(home), problemsIn(home)]).toEqual(['unlearned', ['error config-value maybe']]);
  });

  it('says that it learned a damaged entry again', async () => {
    for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'x');
    const { workspace } = TestHome.withDsh();
    await workspace.learn();
    expect(workspace.status.knowledge).toEqual({ state: 'learned', notes: [expect.stringContaining('was damaged')] });
    expect(TestHome.withDsh().workspace.status.knowledge).toEqual({ state: 'learned', notes: [] });
  });

  it('says so on the command line too, once', () => {
    for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'x');
    const home = TestHome.withDsh();
    expect([home.cli('list').stderr, home.cli('list').stderr]).toEqual([expect.stringContaining('was damaged'), '']);
  });

  it('a cache that cannot be written costs nothing else', async () => {
    vi.stubEnv('XDG_CACHE_HOME', join(scratchFolder({ file: '' }), 'file'));
    const home = new TestHome({}, { installation: installRelease(DECLARATIVE_ERA) });
    await home.workspace.learn();
    expect(home.workspace.status.knowledge).toEqual({ state: 'learned', notes: [] });
  });

  it('an upgrade under a running editor is noticed, even in the middle of learning', async () => {
    const installation = installRelease(PTC_ERA);
    const home = new TestHome(WRONG, { installation });
    const learning = home.workspace.learn();
    cpSync(installRelease(DECLARATIVE_ERA), installation, { recursive: true });
    home.workspace.files.refresh([installation]);
    await learning;
    expect(home.workspace.status).toMatchObject({
      release: DECLARATIVE_ERA,
      declaresPresets: true,
      knowledge: { state: 'unlearned' },
    });
    await home.workspace.learn();
    expect([stateOf(home), problemsIn(home)]).toEqual([
      'learned',
      [expect.stringContaining('folder-not-read'), 'error config-value maybe'],
    ]);
  });

  it('without Node 22 the snapshot serves, and learning can be tried again', async () => {
    const home = new TestHome(WRONG, { installation: installRelease(PTC_ERA) });
    const { version } = process;
    const runAs = (text) => Object.defineProperty(process, 'version', { value: text, configurable: true });
    onTestFinished(() => void runAs(version));
    runAs('v20.19.0');
    vi.stubEnv('PATH', '');
    vi.stubEnv('DSH_NODE_EXECUTABLE', '');
    await home.workspace.learn();
    expect(home.workspace.status.knowledge).toEqual({
      state: 'failed',
      notes: [expect.stringContaining('needs Node ^22.19.0')],
    });
    expect(problemsIn(home)).toEqual(['error config-value maybe']);
    runAs(version);
    vi.unstubAllEnvs();
    await home.workspace.learn(true);
    expect(stateOf(home)).toBe('learned');
  });
});
