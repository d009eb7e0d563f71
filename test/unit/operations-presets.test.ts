import { existsSync, mkdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { presetTree } from '../../server/src/features/tree/preset-tree';
import { skillsOf } from '../../server/src/model/home/skills';
import { done, FORMS, PERSONA, problemsIn, refused, rowsOf } from '../support/forms';
import { PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { CREATOR_SKILLS, declaration, DECLARATIVE_ERA, homeOn, PTC_ERA } from '../support/later-release';

describe.each(FORMS)('in $form', ({ open, file, folderOf, textOf }) => {
  /** A preset with a skill and a plugin of its own. */
  async function furnished() {
    const home = open(`# Why.\n${PERSONA}`);
    await done(home, 'newSkill', { preset: 'mine', name: 'notes' });
    await done(home, 'newPlugin', { preset: 'mine', template: 'tool', name: 'count' });
    return home;
  }

  function expectFurnished(home, id) {
    const preset = home.model.require(id);
    expect(skillsOf(preset).map(({ status, file: { path } }) => [status, path])).toEqual([
      ['loaded', home.path(`${folderOf(id)}/skills/notes/SKILL.md`)],
    ]);
    expect(preset.mount.instances.at(-1).module).toMatchObject({
      kind: 'file',
      path: home.path(`${folderOf(id)}/count.mjs`),
    });
    expect(problemsIn(home)).toEqual([]);
  }

  it('a copy has skills and plugin files of its own', async () => {
    const home = await furnished();
    await done(home, 'createPreset', { id: 'copy', from: 'mine', name: 'A copy' });
    expectFurnished(home, 'copy');
    expectFurnished(home, 'mine');
    expect(home.model.require('copy').name).toBe('A copy');
    expect(home.model.require('copy').file.text).toMatch(/# Copied from the preset "mine"\.\n *# Why\./);
  });

  it.each(['standard', 'ptc', 'minimal', 'cordis', undefined])('a copy of %s is sound', async (from) => {
    const home = open();
    await done(home, 'createPreset', { id: 'copy', from });
    expect(rowsOf(home, 'copy')).toEqual(rowsOf(home, from));
    expect(skillsOf(home.model.require('copy')).map(({ name }) => name)).toEqual(
      from === 'cordis' ? CREATOR_SKILLS : [],
    );
    expect(problemsIn(home)).toEqual([]);
  });

  it('an id is not given twice', async () => {
    const home = open();
    for (const id of ['mine', 'standard']) {
      expect(await refused(home, 'createPreset', { id })).toBe(`There is already a preset "${id}".`);
      expect(await refused(home, 'changeId', { preset: 'mine', id })).toBe(`There is already a preset "${id}".`);
    }
  });

  it('metadata is set and cleared', async () => {
    const home = open();
    const set = (field, value) => done(home, 'setMetadata', { preset: 'mine', field, value });
    await set('order', '0');
    await set('description', 'yes: #1');
    await set('name', '2027-01-05');
    expect(home.model.require('mine')).toMatchObject({
      id: 'mine',
      name: '2027-01-05',
      description: 'yes: #1',
      order: 0,
    });
    await set('name', '');
    expect(home.model.require('mine').name).toBeUndefined();
    expect(await refused(home, 'setMetadata', { preset: 'mine', field: 'order', value: 'first' })).toMatch(/number/);
  });

  it.each([
    ['in place', PERSONA, PERSONA.replace('Hello.', 'Bye.')],
    ['under the key of this release', PERSONA.replace('prefix', 'text'), PERSONA.replace('Hello.', 'Bye.')],
    ['under both keys', `${PERSONA}    text: Hello.\n`, `${PERSONA}    text: Hello.\n`.replaceAll('Hello.', 'Bye.')],
    ['in a new row', `- name: '~tool-fs'\n`, `${PERSONA.replace('Hello.', 'Bye.')}- name: '~tool-fs'\n`],
  ])('the prompt is written %s', async (_where, before, after) => {
    const home = open(before);
    await done(home, 'setPrompt', { preset: 'mine', text: 'Bye.' });
    expect(home.read(file)).toBe(textOf(after));
  });

  it('a prompt that is computed, or was changed elsewhere, is not overwritten', async () => {
    const computed = open(PERSONA.replace('Hello.', '!!js process.env.PROMPT'));
    expect(await refused(computed, 'setPrompt', { preset: 'mine', text: 'x' })).toMatch(/computed/);
    const { question } = await open().run('setPrompt', { preset: 'mine', text: 'x', replacing: 'Older.' });
    expect(question.id).toBe('changed');
  });

  it('the default follows a new id, and goes back to standard with the preset', async () => {
    const home = await furnished();
    await done(home, 'setDefault', { preset: 'mine' });
    expect(home.model.defaultId).toBe('mine');
    await done(home, 'changeId', { preset: 'mine', id: 'ours' });
    expect([home.model.defaultId, home.model.preset('mine')]).toEqual(['ours', undefined]);
    expect(existsSync(home.path(folderOf('mine')))).toBe(false);
    expectFurnished(home, 'ours');
    await done(home, 'removePreset', { preset: 'ours' });
    expect([home.model.defaultId, home.model.preset('ours')]).toEqual(['standard', undefined]);
    expect(existsSync(home.path(folderOf('ours')))).toBe(false);
    expect(problemsIn(home)).toEqual([]);
  });

  it('a new id keeps empty folders, and undo brings them back', async () => {
    const home = open();
    const refs = (id) => home.path(`${folderOf(id)}/.git/refs/heads`);
    mkdirSync(refs('mine'), { recursive: true });
    await done(home, 'changeId', { preset: 'mine', id: 'ours' });
    expect([existsSync(refs('mine')), existsSync(refs('ours'))]).toEqual([false, true]);
    await done(home, 'undo');
    expect([existsSync(refs('mine')), existsSync(home.path(folderOf('ours')))]).toEqual([true, false]);
  });

  it.each([
    ['changeId', { preset: 'mine', id: 'ours' }],
    ['removePreset', { preset: 'mine' }],
  ])('%s says first that sessions will not resume', async (name, args) => {
    const { question } = await open().workspace.perform({ operation: { name, args } });
    expect(question.message).toMatch(/will not resume/);
  });

  it('a shipped preset is neither deleted nor renamed', async () => {
    const home = open();
    expect(await refused(home, 'removePreset', { preset: 'standard' })).toMatch(/shipped/);
    expect(await refused(home, 'changeId', { preset: 'standard', id: 'x' })).toMatch(/shipped/);
  });
});

it('offers a copy of a shipped directory', async () => {
  const result = await homeOn(PTC_ERA).run('setPrompt', { preset: 'standard', text: 'x' });
  expect(result).toMatchObject({ status: 'refused', shipped: 'standard' });
});

it('overrides a shipped declaration if asked to, and drops the override on delete', async () => {
  const home = homeOn(DECLARATIVE_ERA, { [PATCH]: '# Mine.\n[]\n' });
  const shipped = rowsOf(home, 'standard');
  const toggle = ['switchPresetRow', { preset: 'standard', row: 'tool-web', on: false }];
  expect((await home.run(...toggle)).question.message).toMatch(/no longer follows upgrades/);
  expect(await home.run(...toggle, { shipped: 'copy' })).toMatchObject({ status: 'refused', shipped: 'standard' });
  await done(home, ...toggle, { shipped: 'override' });
  expect(rowsOf(home, 'standard')).toEqual({ ...shipped, 'tool-web': false });
  expect(home.model.require('standard')).toMatchObject({ name: 'Standard', order: 1 });
  await done(home, 'removePreset', { preset: 'standard' });
  expect(home.read(PATCH)).toBe('# Mine.\n[]\n');
});

it('makes no override for a change that changes nothing', async () => {
  const home = homeOn(DECLARATIVE_ERA);
  const args = { preset: 'standard', row: 'tool-web', on: true };
  expect((await home.run('switchPresetRow', args)).status).toBe('unchanged');
});

it('deletes one declaration of several, with the entries that change it', async () => {
  const other = declaration('other', PERSONA);
  const patch = `${declaration('mine', PERSONA)}${other}- id: preset-mine\n  disabled: false\n`;
  const home = homeOn(DECLARATIVE_ERA, { [PATCH]: patch });
  await done(home, 'removePreset', { preset: 'mine' });
  expect(home.read(PATCH)).toBe(other.replaceAll('~', '@deepseek-ai/dsh-'));
});

it('saves the default in settings.yaml, and leaves the rest of it alone', async () => {
  const home = new TestHome({ [PRESET]: '[]', 'settings.yaml': '# Mine.\nshell: { timeoutMs: 5 }\n' });
  await done(home, 'setDefault', { preset: 'mine' });
  expect(home.read('settings.yaml')).toBe('# Mine.\nshell: { timeoutMs: 5 }\nagent-presets:\n  default: mine\n');
  expect((await home.run('setDefault', { preset: 'mine' })).status).toBe('unchanged');
});

it.each(['path: /etc/dsh.yaml', 'dshHome: /etc'])(
  'saves no default that DSH would not read, with %s',
  async (moved) => {
    const home = new TestHome({
      [PRESET]: '[]',
      [PATCH]: `- id: settings\n  config: { ${moved} }\n`,
      'settings.yaml': 'agent-presets: { default: gone }\n',
    });
    expect(problemsIn(home)).not.toContainEqual(expect.stringContaining('default-preset'));
    expect(await refused(home, 'setDefault', { preset: 'mine' })).toMatch(/moves the settings away/);
  },
);

it('deletes no folder outside the home', async () => {
  const home = new TestHome({ [PRESET]: '[]' });
  for (const preset of [scratchFolder({ 'agent.cordis.yml': '[]' }), `${home.path('.agent-presets')}/..`])
    expect(await refused(home, 'removePreset', { preset })).toMatch(/not among the presets/);
});

it('a preset that is made for a later release does not keep the installed one from starting', async () => {
  const home = homeOn(PTC_ERA, {}, { target: '0.1.7' });
  const { effect, notes } = await done(home, 'createPreset', { id: 'early' });
  expect(home.read(PATCH)).toMatch(/^ +disabled: !!js try/m);
  expect([effect, notes]).toEqual([
    undefined,
    [expect.stringMatching(/for DSH 0\.1\.7/), expect.stringMatching(/stays off/)],
  ]);
  expect(await refused(home, 'materialize', {})).toMatch(/only for the installed DSH/);
});

it('deleting one form of a migrated preset names the other, and leaves it', async () => {
  const home = FORMS[1].open(PERSONA, { [PRESET]: PERSONA });
  await done(home, 'setDefault', { preset: 'mine' });
  expect((await done(home, 'removePreset', { preset: 'mine' })).notes).toEqual([
    expect.stringContaining(home.path(PRESET)),
  ]);
  await done(home, 'undo');
  const { title } = await done(home, 'removePreset', { preset: home.path('.agent-presets/mine') });
  expect(title).toBe('Deleted the old folder of "mine"');
  expect([home.read(PRESET), home.model.defaultId]).toEqual([undefined, 'mine']);
});

it("the tree offers a migrated preset's old folder for deletion, once no installed DSH reads it", async () => {
  const oldFolders = (home) => presetTree(home.model, { folder: 'migrated' }, Infinity);
  const files = { [PRESET]: PERSONA, [PATCH]: declaration('mine', PERSONA), '.agent-presets/b/agent.cordis.yml': '[]' };
  expect(oldFolders(homeOn(PTC_ERA, files, { target: DECLARATIVE_ERA }))).toEqual([]);
  const home = homeOn(DECLARATIVE_ERA, files);
  expect(oldFolders(home)).toMatchObject([{ label: 'mine', traits: ['old-folder'] }]);
  await done(home, 'removePreset', oldFolders(home)[0].subject);
  expect([home.read(PRESET), oldFolders(home), problemsIn(home).length]).toEqual([undefined, [], 1]);
  expect(home.model.presetIds).toContain('mine');
});

it('refuses a guard that blocks nothing', async () => {
  const args = { preset: 'mine', template: 'guard', name: 'guard', tools: [] };
  expect(await refused(FORMS[0].open(), 'newPlugin', args)).toMatch(/at least one tool/);
});

it('with no DSH found and no release named, a new declaration cannot stop an older DSH', async () => {
  const home = new TestHome({}, { target: undefined });
  await home.run('createPreset', { id: 'first' });
  expect(home.read('profiles/web/cordis.patch.yml')).toMatch(/disabled: !!js .*createRequire/);
  expect(home.model.presets().map(({ id }) => id)).toEqual(['first']);
  expect(home.findings()).toEqual([]);
});

it.each(['0.1.6', '0.1.7'])('a shipped preset that is copied for DSH %s is migrated to it', async (target) => {
  const home = homeOn(PTC_ERA, {}, { target });
  expect((await done(home, 'createPreset', { id: 'copy', from: 'standard' })).undecided).toEqual([]);
  expect(Object.values(home.snapshot()).join()).toContain('dsh-workflow-ptc');
  expect(problemsIn(home)).toEqual([]);
});

it('a shipped preset that is copied for an earlier DSH says that it cannot go back', async () => {
  const home = homeOn(PTC_ERA, {}, { target: '0.1.0' });
  expect((await done(home, 'createPreset', { id: 'copy', from: 'minimal' })).undecided).toEqual([
    expect.stringContaining('cannot be migrated back'),
  ]);
});

it("a copy of DSH's own preset is described in the user's language, and any other as its source is", async () => {
  const home = homeOn(PTC_ERA, { [PRESET]: PERSONA, '.agent-presets/mine/preset.yml': 'description: 笔记' });
  for (const from of ['minimal', 'mine']) await done(home, 'createPreset', { id: `my-${from}`, from });
  expect(['my-minimal', 'my-mine'].map((id) => home.model.require(id).description)).toEqual([
    'A coding agent with only a shell and a file editor.',
    '笔记',
  ]);
});
