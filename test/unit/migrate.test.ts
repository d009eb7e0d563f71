import { chmodSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { skillsOf } from '../../server/src/model/home/skills';
import { expand, PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA, homeOn, PTC_ERA } from '../support/later-release';

const FOLDER = '.agent-presets/mine';
const ASSETS = 'profiles/web/presets/mine';
const PLUGIN = 'export function apply() {}\n';
const SKILL = '---\nname: notes\ndescription: Take notes.\n---\n';
const pathOf = (url) => `process.getBuiltinModule('node:url').fileURLToPath(new URL('${url}', baseUrl))`;

const OLD = `# My preset.
- id: persona # who it is
  name: '~persona'
  config:
    # Keep it short.
    text: >-
      You help with notes. Your working directory is {{cwd}}.
- id: look
  name: '~agent-tool-presentation'
  config: { mode: code }

# Goals.
- id: tool-goal
  name: '~tool-goal'
- id: engine
  name: cordis:group
  group: true
  isolate: { workflowEngine: true }
  config:
    - id: workflow-worker-thread
      name: '~workflow-worker-thread'
      config:
        provider: spawn
        disposeGraceMs: 100
# The end.
`;

const WITH_FILES = {
  [PRESET]: `- id: mine
  name: ./lib/mine.mjs?v=2
- id: skill-filesystem
  name: '~skill-filesystem'
  config:
    customSkillDirs:
      - !!js ${pathOf('skills/')}
- id: tool-skill
  name: '~tool-skill'
`,
  [`${FOLDER}/preset.yml`]: 'name: 笔记\ndescription: "Notes: short"\norder: 7\n',
  [`${FOLDER}/lib/mine.mjs`]: PLUGIN,
  [`${FOLDER}/skills/notes/SKILL.md`]: SKILL,
};

const migrate = (home, to, more = {}) => home.run('migrate', { preset: 'mine', to, ...more });
const migrateAll = (home, to) => home.run('migrate', { to });
const modelAt = (home, release) => home.workspace.homeFor({ release });
const rowsAt = (home, release) => modelAt(home, release).preset('mine').list.value;
const problemsAt = (home, target) => {
  home.workspace.configure({ ...home.options, target });
  return home
    .findings()
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ rule, text }) => `${rule} ${text}`);
};

describe('migrating a folder in place', () => {
  it('changes only what the releases between changed', async () => {
    const home = new TestHome({ [PRESET]: OLD });
    expect(await migrate(home, '0.1.6')).toMatchObject({ status: 'done', undecided: [] });
    const expected = OLD.replace('text:', 'prefix:')
      .replace('mode: code', 'mode: ptc')
      .replaceAll('workflow-worker-thread', 'workflow-ptc')
      .replace('        disposeGraceMs: 100\n', '')
      .replace('- id: engine', "- id: command-goal\n  name: '~command-goal'\n- id: engine");
    expect(home.read(PRESET)).toBe(expand(expected));
    expect(problemsAt(home, '0.1.6')).toEqual([]);
  });

  it('keeps CRLF and a byte order mark', async () => {
    const [clean, windows] = [OLD, `\uFEFF${OLD.replaceAll('\n', '\r\n')}`].map(
      (text) => new TestHome({ [PRESET]: text }),
    );
    await Promise.all([migrate(clean, '0.1.6'), migrate(windows, '0.1.6')]);
    expect(windows.read(PRESET)).toBe(`\uFEFF${clean.read(PRESET).replaceAll('\n', '\r\n')}`);
  });

  it('takes the changes up to --from as made', async () => {
    const home = new TestHome({ [PRESET]: OLD });
    await migrate(home, '0.1.6', { from: '0.1.5' });
    expect(home.read(PRESET)).toMatch(/text:[^]*mode: code[^]*workflow-ptc/);
    expect(home.read(PRESET)).not.toContain('command-goal');
    expect((await migrate(home, '0.1.2', { from: '0.1.5' })).message).toContain('forward only');
  });

  it('gives the same result after the upgrade as before it', async () => {
    const [before, after] = [new TestHome({ [PRESET]: OLD }), homeOn(PTC_ERA, { [PRESET]: OLD })];
    await Promise.all([migrate(before, PTC_ERA), migrate(after, PTC_ERA)]);
    expect(after.read(PRESET)).toContain('command-goal');
    expect(after.read(PRESET)).toBe(before.read(PRESET));
  });

  it('does not add a row that the author of a current preset left out', async () => {
    const home = homeOn(PTC_ERA, { [PRESET]: "- name: '~tool-goal'\n" });
    expect((await migrate(home, PTC_ERA)).status).toBe('unchanged');
  });

  it('leaves a preset that serves two releases alone', async () => {
    const home = new TestHome({ [PRESET]: "- name: '~persona'\n  config: { text: Hi., prefix: Hi. }\n" });
    expect(await migrate(home, '0.1.5')).toMatchObject({ status: 'unchanged', undecided: [] });
  });

  it('says so when the text is newer than the release asked for', async () => {
    const home = new TestHome({ [PRESET]: "- id: persona\n  name: '~persona'\n  config: { prefix: Hi. }\n" });
    expect((await migrate(home, '0.1.2')).undecided).toEqual([expect.stringContaining('"prefix" needs DSH 0.1.3')]);
  });

  it('renames a service wherever a row names it', async () => {
    const rows = '- { name: ./a.mjs, inject: [codeRuntime] }\n- { name: ./a.mjs, intercept: { codeRuntime: {} } }\n';
    const home = new TestHome({ [PRESET]: rows, [`${FOLDER}/a.mjs`]: PLUGIN });
    await migrate(home, '0.1.6');
    expect(home.read(PRESET)).toBe(rows.replaceAll('codeRuntime', 'ptcRuntime'));
  });

  it('changes a config that two rows share for both', async () => {
    const row = (config) => `- name: '~tool-subagent'\n  disabled: true\n  config: ${config}\n`;
    const home = new TestHome({ [PRESET]: row('&same { provider: spawn, backgroundMode: one-shot }') + row('*same') });
    await migrate(home, '0.2.2');
    expect(rowsAt(home, '0.2.2').map(({ config }) => config)).toEqual([{ provider: 'spawn' }, { provider: 'spawn' }]);
  });

  it('works on a folder outside the home', () => {
    const folder = scratchFolder({ 'agent.cordis.yml': OLD });
    const home = new TestHome();
    expect(home.cli('migrate', folder, '--to', '0.1.5').status).toBe(0);
    expect(home.workspace.files.read(`${folder}/agent.cordis.yml`).text).toContain('prefix:');
  });
});

describe.each(['0.1.5', '0.1.7', '0.2.2', '0.3.0'])('migrating to %s', (to) => {
  const files = {
    ...WITH_FILES,
    [PRESET]: OLD + WITH_FILES[PRESET],
    'settings.yaml': 'agent-presets:\n  default: mine\n',
  };

  it('leaves no problem, keeps every comment, and changes nothing the second time', async () => {
    const home = new TestHome(files);
    expect(await migrate(home, to)).toMatchObject({ status: 'done', undecided: [] });
    const once = home.snapshot();
    expect((await migrate(home, to)).status).toBe('unchanged');
    expect((await migrateAll(home, to)).status).toBe('unchanged');
    expect(home.snapshot()).toEqual(once);
    expect(modelAt(home, to).preset('mine').file.text.match(/#.*/g)).toEqual(OLD.match(/#.*/g));
    expect(modelAt(home, to).defaultId).toBe('mine');
    expect(problemsAt(home, to)).toEqual([]);
  });

  it('is undone in one step', async () => {
    const home = new TestHome(files);
    const before = home.snapshot();
    await migrate(home, to);
    await home.run('undo');
    expect(home.snapshot()).toEqual(before);
  });
});

describe('from a folder to a declaration', () => {
  it('keeps the id, the metadata, the skills, the plugin files and the original', async () => {
    const home = homeOn(DECLARATIVE_ERA, { ...WITH_FILES, [`${FOLDER}/run.sh`]: '' });
    chmodSync(home.path(`${FOLDER}/run.sh`), 0o755);
    const before = home.snapshot();
    await migrate(home, DECLARATIVE_ERA);
    const preset = home.model.preset('mine');
    expect([preset.name, preset.description, preset.order]).toEqual(['笔记', 'Notes: short', 7]);
    expect(preset.declaration.enabled).toBe(true);
    expect(preset.mount.instances[0].module).toMatchObject({ kind: 'file', path: home.path(`${ASSETS}/lib/mine.mjs`) });
    expect(preset.mount.instances[1].config.customSkillDirs).toEqual([home.path(`${ASSETS}/skills/`)]);
    expect(skillsOf(preset).map(({ name }) => name)).toEqual(['notes']);
    expect(statSync(home.path(`${ASSETS}/run.sh`)).mode & 0o100).toBe(0o100);
    expect(home.snapshot()).toMatchObject(before);
  });

  it.each([
    ["new URL('a b/', baseUrl).href", "new URL('presets/mine/a b/', baseUrl).href"],
    ['new URL("./x.json", ctx.baseUrl).pathname', "new URL('presets/mine/x.json', ctx.baseUrl).pathname"],
    ["new URL('.', baseUrl).pathname", "new URL('presets/mine/', baseUrl).pathname"],
    ["new URL('../shared/', baseUrl).href", "new URL('../../.agent-presets/shared/', baseUrl).href"],
    ["baseUrl + 'skills'", "new URL('presets/mine/', baseUrl).href + 'skills'"],
    ['String({ baseUrl }.baseUrl)', "String({ baseUrl: new URL('presets/mine/', baseUrl).href }.baseUrl)"],
    ["[1].map((baseUrl) => new URL('x', baseUrl))", undefined],
    ["new URL('https://example.com/', baseUrl).href", undefined],
    [
      "process.getBuiltinModule('node:module').createRequire(baseUrl).resolve('@deepseek-ai/dsh/package.json')",
      undefined,
    ],
  ])('rewrites %s', async (code, expected = code) => {
    const home = new TestHome({
      [PRESET]: `- name: ./a.mjs\n  config:\n    at: !!js ${JSON.stringify(code)}\n`,
      [`${FOLDER}/a.mjs`]: PLUGIN,
    });
    await migrate(home, '0.1.7');
    expect(rowsAt(home, '0.1.7')[0].config.at.__jsExpr).toBe(expected);
  });

  it('follows absolute paths, file URLs and includes into the folder', async () => {
    const home = new TestHome({ [`${FOLDER}/a.mjs`]: PLUGIN, [`${FOLDER}/more.yml`]: '[]\n' });
    const file = home.path(`${FOLDER}/a.mjs`);
    const rows = [
      { name: file, config: { data: file, other: '/etc/hosts' } },
      { name: pathToFileURL(file).href },
      { name: 'cordis:include', config: { path: 'more.yml' } },
    ];
    home.write(PRESET, JSON.stringify(rows));
    await migrate(home, '0.1.7');
    expect(rowsAt(home, '0.1.7')).toEqual([
      {
        name: './presets/mine/a.mjs',
        config: { data: { __jsExpr: pathOf('presets/mine/a.mjs') }, other: '/etc/hosts' },
      },
      { name: './presets/mine/a.mjs' },
      { name: 'cordis:include', config: { path: './presets/mine/more.yml' } },
    ]);
  });

  it('adds to a patch without touching what it holds', async () => {
    const patch = '# Mine.\n- id: hmr\n  disabled: true\n';
    const home = new TestHome({ ...WITH_FILES, [PATCH]: patch });
    await migrate(home, '0.1.7');
    expect(home.read(PATCH).startsWith(patch)).toBe(true);
  });

  it('is off until the upgrade, and a later run takes the gate away', async () => {
    const early = homeOn(PTC_ERA, {
      [PRESET]: "- { name: '~agent-tool-presentation', config: { mode: ptc } }\n",
      'settings.yaml': 'agent-presets: { default: mine }\n',
    });
    await migrate(early, '0.2.2');
    expect(early.read(PATCH)).toContain('disabled: !!js');
    expect(problemsAt(early, undefined)).toEqual([]);
    const late = homeOn('0.2.2-rc.5', { [PATCH]: early.read(PATCH) });
    expect(late.model.defaultId).toBe('mine');
    await migrateAll(late, '0.2.2');
    expect(late.model.preset('mine').declaration.row.get('disabled')).toBeUndefined();
  });

  it.each([
    ['settings.yaml', 'agent-presets: { default: code }\n', 'ptc'],
    ['settings.yaml.imported', 'agent-presets: { default: mine }\n', 'mine'],
    ['settings.yaml', 'agent-presets: { default: gone }\n', 'standard'],
    [PATCH, '- id: agent-presets\n  config: { default: mine }\n', 'mine'],
  ])('carries the default in %s: %j', async (file, text, expected) => {
    const home = homeOn(DECLARATIVE_ERA, { ...WITH_FILES, [file]: text });
    await migrateAll(home, DECLARATIVE_ERA);
    expect(home.model.defaultId).toBe(expected);
  });

  it('notices that the folder was edited while its declaration waited', async () => {
    const home = homeOn(PTC_ERA, WITH_FILES);
    await migrate(home, '0.1.7');
    expect((await migrate(home, '0.1.7')).undecided).toEqual([]);
    home.write(PRESET, `${WITH_FILES[PRESET]}- name: '~tool-web'\n`);
    expect((await migrate(home, '0.1.7')).undecided).toEqual([expect.stringContaining('differ from the declaration')]);
    home.workspace.configure({ ...home.options, target: '0.1.7' });
    await home.run('removePreset', { preset: 'mine' });
    await migrate(home, '0.1.7');
    expect(home.read(PATCH)).toContain('tool-web');
  });

  it('says when the profile lists no presets', async () => {
    const home = homeOn(DECLARATIVE_ERA, WITH_FILES, { profile: 'headless' });
    expect((await migrate(home, DECLARATIVE_ERA)).undecided).toContainEqual(
      expect.stringContaining('no preset registry'),
    );
  });

  it('moves a declaration on to a later release where it is', async () => {
    const rows = "- name: '~agent-tool-presentation' # Code Mode\n  config: { mode: ptc }\n";
    const home = homeOn(DECLARATIVE_ERA, { [PATCH]: declaration('mine', rows) });
    expect((await migrate(home, '0.2.2')).notes).toEqual([expect.stringContaining('may not load in 0.1.7-rc.2')]);
    expect(home.read(PATCH)).toBe(expand(declaration('mine', "- name: '~tool-executor-ptc' # Code Mode\n")));
  });
});

describe('what needs a person', () => {
  const persona = (text) => `- id: persona\n  name: '~persona'\n  config:\n    prefix: ${JSON.stringify(text)}\n`;

  it.each([
    ['Help. Your working directory is {{cwd}}. Be brief.', 'Help. Be brief.'],
    ['Help. Our\nworking directory is `{{cwd}}`.', 'Help.'],
    ['你是助手。你的工作目录是 {{cwd}}。请简洁。', '你是助手。请简洁。'],
    ['Your working directory is {{cwd}}/notes.', undefined],
    ['Your working directory is {{cwd}}\nand nothing else.', undefined],
    ['Save drafts under {{cwd}}.', undefined],
  ])('drops a sentence that only names the working folder: %j', async (text, expected) => {
    const home = new TestHome({ [PRESET]: persona(text) });
    const { undecided } = await migrate(home, '0.2.2');
    expect(rowsAt(home, '0.2.2')[0].config.prefix).toBe(expected ?? text);
    expect(undecided).toEqual(expected ? [] : [expect.stringContaining('{{cwd}}')]);
  });

  it.each([
    ["- { id: a, name: '~agent-tool-presentation', config: { mode: both } }", /a: .*Choose one of: native, ptc/],
    ["- { id: a, name: '~tool-subagent', config: { provider: spawn, persona: Hi. } }", /a: .*dropped "persona"/],
    [persona('Call cordis_define.'), /removed the tool cordis_define/],
    ['- { name: ./a.mjs, config: { at: !!js "dshHomePath(\'.agent-presets/mine\')" } }', /config.at still points into/],
    ['- name: ./old.mjs', /old.mjs uses "deployment:persona"/],
  ])('lists %s', async (rows, pattern) => {
    const old = "export function apply() { return 'deployment:persona' }";
    const home = new TestHome({ [PRESET]: rows, [`${FOLDER}/a.mjs`]: PLUGIN, [`${FOLDER}/old.mjs`]: old });
    expect((await migrate(home, '0.2.2', { from: '0.1.0' })).undecided).toEqual([expect.stringMatching(pattern)]);
  });

  it('lists a new problem that no rename explains', async () => {
    const home = homeOn(PTC_ERA, {
      [PRESET]: '- { id: theirs, name: dsh-theirs }\n',
      'profiles/web/node_modules/dsh-theirs/package.json':
        '{ "version": "1.0.0", "peerDependencies": { "~tools": "<0.1.7-0" } }',
    });
    expect((await migrate(home, '0.1.7')).undecided).toEqual([
      expect.stringMatching(/^theirs: dsh-theirs@1.0.0 is made for/),
    ]);
  });

  it('lists metadata that cannot be read', async () => {
    const home = new TestHome({ ...WITH_FILES, [`${FOLDER}/preset.yml`]: 'name: a: b\n' });
    expect((await migrate(home, '0.1.7')).undecided).toEqual([expect.stringContaining('were not carried over')]);
  });

  it('makes the status 1, and still writes the rest', () => {
    const home = new TestHome({ [PRESET]: OLD.replace('mode: code', 'mode: both') });
    const { status, stdout } = home.cli('migrate', 'mine', '--to', '0.2.2');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/Left for you to decide:\n {2}- look: /)]);
    expect(home.read(PATCH)).toContain('prefix:');
  });
});

describe('migrating everything', () => {
  const HOST = `- id: tools\n  config: { mode: code }\n- id: code-runtime\n  name: '~code-runtime-worker-thread'\n  config: { maxWallMs: 5000 }\n`;

  it('goes on past a preset that is refused, and leaves nothing of it', async () => {
    const home = new TestHome({
      ...WITH_FILES,
      [`${ASSETS}/lib/mine.mjs`]: '// in the way',
      '.agent-presets/broken/agent.cordis.yml': '- [',
      '.agent-presets/ptc/agent.cordis.yml': '[]',
      '.agent-presets/fine/agent.cordis.yml': OLD,
    });
    const { undecided } = await migrateAll(home, '0.1.7');
    expect(undecided.map((line) => line.split(':')[0]).toSorted()).toEqual(['broken', 'mine', 'ptc']);
    expect(home.read(PATCH).match(/preset-\w+/g)).toEqual(['preset-fine']);
    expect(home.read(`${ASSETS}/skills/notes/SKILL.md`)).toBeUndefined();
  });

  it("never edits a bundle's preset of the same id", async () => {
    const bundle = 'profiles/web/node_modules/theirs';
    const home = homeOn(DECLARATIVE_ERA, {
      ...WITH_FILES,
      'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["~base", "~web-app", "theirs"] } } }',
      [`${bundle}/package.json`]: '{ "dsh": { "bundle": { "patch": "p.yml" } } }',
      [`${bundle}/p.yml`]: declaration('mine', OLD),
    });
    expect(await migrateAll(home, DECLARATIVE_ERA)).toMatchObject({
      status: 'unchanged',
      undecided: [expect.stringContaining('another id')],
    });
  });

  it('brings the patches and the default along', async () => {
    const home = homeOn('0.1.6-alpha.2', { [PATCH]: HOST, 'settings.yaml': 'agent-presets:\n  default: code\n' });
    expect((await migrateAll(home, '0.1.6')).undecided).toEqual([]);
    expect(home.read(PATCH)).toBe(
      expand(HOST.replace('mode: code', 'mode: ptc').replace('-worker-thread', '-node').replaceAll('code-', 'ptc-')),
    );
    expect(home.model.defaultId).toBe('ptc');
  });

  it('holds back a host change that the installed release would not start with', async () => {
    const home = homeOn(PTC_ERA, { [PATCH]: HOST });
    const { undecided } = await migrateAll(home, '0.1.6');
    expect(home.read(PATCH)).toBe(expand(HOST.replace('mode: code', 'mode: ptc')));
    expect(undecided).toEqual(
      Array.from({ length: 2 }, () => expect.stringMatching(/-runtime: .*migrate again after the upgrade/)),
    );
  });

  it.each([
    [['migrate', '--to', '0.1.7']],
    [['migrate', 'mine', '--all', '--to', '0.1.7']],
    [['migrate', 'mine', '--to', 'next']],
    [['migrate', 'mine', '--to', '3.0.0']],
  ])('%j is bad usage', (args) => {
    expect(new TestHome(WITH_FILES).cli(...args).status).toBe(2);
  });
});
