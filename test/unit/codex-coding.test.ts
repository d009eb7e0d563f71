import { describe, expect, it } from 'vitest';
import { complete } from '../../server/src/features/completion/complete';
import { hover } from '../../server/src/features/language/hover';
import { QUERIES } from '../../server/src/workspace/queries';
import { CODEX, codexHome, installed, patchOf } from '../support/companions';
import { expand, PATCH } from '../support/home';
import { declaration } from '../support/later-release';

const DEFAULTS = { reasoning: 'auto', localSkills: true, language: 'auto', disabledPlugins: [] };
const dsh = (name) => `@deepseek-ai/dsh-${name}`;
const settings = (config) => patchOf({ id: CODEX, name: CODEX, config: { ...DEFAULTS, ...config } });
const previewOf = (home, preset = 'coding') => QUERIES.preview(home.workspace, { preset });
const toolsOf = (home, preset) => previewOf(home, preset).tools.map(({ name }) => name);

describe('its preset', () => {
  it('is listed and previewed, with the contract after the persona', () => {
    const home = codexHome();
    expect(QUERIES.presets(home.workspace).at(-1)).toMatchObject({ id: 'coding', name: 'Codex Coding' });
    const { sections, errors, text } = previewOf(home);
    expect(sections.slice(1, 3)).toMatchObject([
      { name: 'deployment:persona-prefix' },
      { name: 'coding:contract', order: 10, text: null },
    ]);
    expect(text).toContain('[coding:contract: known only when DSH runs]');
    expect(toolsOf(home)).toEqual(
      expect.arrayContaining(['coding_context', 'coding_reasoning', 'coding_mode', 'apply_patch']),
    );
    expect([errors, home.findings()]).toEqual([[], []]);
  });

  it('is checked, though it comes in a bundle', () => {
    const bundle = `profiles/web/node_modules/${CODEX}/cordis.patch.yml`;
    const home = codexHome();
    expect(home.workspace.findings(home.path(bundle))).toEqual([]);
    home.write(bundle, home.read(bundle).replace('{{model}}', '{{cwd}}'));
    expect(previewOf(home).errors).toMatchObject([{ message: expect.stringContaining('{{cwd}}') }]);
    expect(QUERIES.tree(home.workspace, { view: 'presets' })).toMatchObject([{}, {}, {}, {}, { tone: 'error' }]);
  });

  it.each([
    [{ disabledPlugins: [dsh('tool-fs-search')] }, ['glob', 'grep']],
    [{ disabledPlugins: [dsh('tool-jobs')] }, ['job_kill', 'job_list', 'job_output']],
    [{ disabledPlugins: [dsh('tool-web')] }, ['web_fetch', 'web_search']],
    [{ disabledPlugins: [dsh('tool-skill')] }, ['skill']],
    [{ localSkills: false }, ['skill']],
    [{ disabledPlugins: [...['bash', 'pwsh', 'fs', 'todo'].map((name) => dsh(`tool-${name}`)), 'constructor'] }, []],
  ])('%j hides %j, and only there', (config, hidden) => {
    const [plain, home] = [codexHome(), codexHome(settings(config))];
    expect(
      toolsOf(plain)
        .filter((name) => !toolsOf(home).includes(name))
        .toSorted(),
    ).toEqual(hidden);
    expect(toolsOf(home, 'standard')).toEqual(toolsOf(plain, 'standard'));
  });

  it("has its package's skills, below the user's, while it has the skill tool", () => {
    const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\n`;
    const files = {
      [`profiles/web/node_modules/${CODEX}/skills/a/SKILL.md`]: skill('a', 'Bundled'),
      [`profiles/web/node_modules/${CODEX}/skills/b/SKILL.md`]: skill('b', 'Bundled'),
      'skills/b/SKILL.md': skill('b', 'Mine'),
    };
    const offered = (config) =>
      previewOf(codexHome(settings(config), files)).skills.flatMap(({ isForModel, description }) =>
        isForModel ? description : [],
      );
    expect([offered({}), offered({ localSkills: false })]).toEqual([['Bundled', 'Mine'], []]);
  });
});

describe('its settings', () => {
  it.each([
    [{ reasoning: 'medium' }, 'config-value', /auto.*low.*high.*max/],
    [{ language: 'fr' }, 'config-value', /zh/],
    [{ localSkills: 'no' }, 'config-value', /true/],
    [
      { disabledPlugins: [dsh('tool-web'), dsh('tool-bash')] },
      'setting-ignored',
      /ignores this entry\. It acts only on/,
    ],
    [{ disabledPlugins: ['tool-web'] }, 'setting-ignored', /Did you mean "@deepseek-ai\/dsh-tool-web"/],
  ])('%j is reported', (config, rule, message) => {
    expect(codexHome(settings(config)).findings()).toMatchObject([{ rule, message: expect.stringMatching(message) }]);
  });

  it('are needed by the preset row', () => {
    const own = declaration('mine', `- name: ${CODEX}/preset\n`);
    const rulesOf = (home) => home.findings().map(({ severity, message }) => `${severity} ${message}`);
    expect(rulesOf(codexHome(own))).toEqual([]);
    expect(rulesOf(codexHome(own, installed(CODEX, '[]')))).toEqual([
      expect.stringMatching(/^error .*without a host row.* The preset will not mount\.$/),
    ]);
    expect(rulesOf(codexHome(patchOf({ id: CODEX, disabled: true })))).toEqual([
      expect.stringMatching(/^warning .*will fail to mount: coding\.$/),
      // A whole-home check covers the bundle's own patch.
      expect.stringMatching(/^error This does nothing while the host row .* is off/),
    ]);
  });

  const at = (config) => {
    const text = expand(`- id: ${CODEX}\n  config:\n    ${config}\n`);
    const home = codexHome(text.replace('¦', ''));
    return [home.workspace.document(home.path(PATCH)), text.indexOf('¦')];
  };

  it.each([
    ['¦', Object.keys(DEFAULTS)],
    ['reasoning: ¦', ['auto', 'low', 'high', 'max']],
    ['language: ¦', ['auto', 'zh', 'en']],
    ['localSkills: ¦', ['true', 'false']],
    ['disabledPlugins: [¦]', ['tool-fs-search', 'tool-jobs', 'tool-web', 'tool-skill'].map(dsh)],
  ])('are completed at %s', (config, expected) => {
    expect(complete(...at(config), { snippets: true }).map(({ label }) => label)).toEqual(expected);
  });

  it('are explained on hover', () => {
    expect(hover(...at('reas¦oning: low')).contents.value).toMatch(/'max'[^]*beats any choice[^]*Default: `auto`/);
  });

  const [web, jobs] = [dsh('tool-web'), dsh('tool-jobs')];
  // prettier-ignore
  it.each([
    [undefined, 'configureHostRow', { values: { reasoning: 'high' } }, { reasoning: 'high' }],
    [undefined, 'switchSetting', { setting: 'localSkills', on: false }, { localSkills: false }],
    [patchOf({ id: CODEX, name: CODEX, config: { reasoning: 'low' } }), 'switchSetting', { setting: 'localSkills', on: false }, { reasoning: 'low', localSkills: false }],
    [settings({ disabledPlugins: ['other'] }), 'switchSetting', { setting: 'disabledPlugins', item: web, on: true }, { disabledPlugins: ['other', web] }],
    [settings({ disabledPlugins: [web, jobs] }), 'switchSetting', { setting: 'disabledPlugins', item: web, on: false }, { disabledPlugins: [jobs] }],
    [settings({ language: 'zh' }), 'configureHostRow', { values: { language: 'auto' } }, {}],
  ])('are written with all four keys: %#', async (before, operation, args, after) => {
    const home = codexHome(before);
    await home.run(operation, { row: CODEX, ...args });
    expect(home.read(PATCH)).toBe(settings(after));
  });

  it('refuses a value outside the schema', async () => {
    const home = codexHome();
    expect((await home.run('configureHostRow', { row: CODEX, values: { reasoning: 'medium' } })).status).toBe(
      'refused',
    );
    expect(home.read(PATCH)).toBeUndefined();
  });

  it('are in the tree under the preset', () => {
    const home = codexHome(settings({ reasoning: 'max', disabledPlugins: [web] }));
    const childrenOf = (subject) => QUERIES.tree(home.workspace, { view: 'presets', subject });
    const items = childrenOf(childrenOf({ preset: 'coding' })[0].subject);
    expect(items).toMatchObject([
      { label: 'reasoning', description: 'max' },
      { label: 'localSkills', checked: true },
      { label: 'language', description: 'auto' },
      { label: 'disabledPlugins', description: '1' },
    ]);
    expect(childrenOf(items[3].subject).map(({ checked }) => checked)).toEqual([false, false, true, false]);
  });
});
