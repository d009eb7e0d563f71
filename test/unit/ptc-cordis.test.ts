import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../server/src/edits/marker';
import { ptcCordisState } from '../../server/src/features/ptc-cordis/materialize';
import { skillsOf } from '../../server/src/model/home/skills';
import { done, FORMS, PERSONA, problemsIn, refused, rowsOf } from '../support/forms';
import { PATCH, TestHome } from '../support/home';
import {
  CREATOR_SKILLS,
  declaration,
  DECLARATIVE_ERA,
  homeOn,
  installRelease,
  PTC_ERA,
} from '../support/later-release';

const ID = 'ptc-cordis';
const FOLDER = `.agent-presets/${ID}`;
const stateOf = (home) => ptcCordisState(home.model);
const upgrade = (home, version) => home.workspace.configure({ ...home.options, installation: installRelease(version) });

describe.each([
  { ...FORMS[0], later: '0.1.6' },
  { ...FORMS[1], later: '0.2.2-rc.5' },
])('as $form', ({ open, folderOf, later }) => {
  const markerOf = (home) => JSON.parse(home.read(`${folderOf(ID)}/.plugin-managed.json`));
  async function materialized(variant = {}) {
    const home = open();
    await done(home, 'materialize', variant);
    return home;
  }

  it('it is Code Mode with the Cordis tools and skills, and warns of that once', async () => {
    const home = open();
    expect(stateOf(home)).toBe('absent');
    expect((await done(home, 'materialize', {})).notes).toEqual([expect.stringMatching(/as powerful as a shell/)]);
    const preset = home.model.require(ID);
    expect(rowsOf(home, ID)).toMatchObject({ 'tool-presentation': true, 'tool-cordis': true, 'tool-workflow': true });
    expect(preset.prompt.value).toMatch(/^You are the Creator agent[^]*run_code/);
    expect(skillsOf(preset).map(({ name, status }) => `${name} ${status}`)).toEqual(
      CREATOR_SKILLS.map((name) => `${name} loaded`),
    );
    expect(markerOf(home)).toMatchObject({ managedBy: 'dsh-preset-ide', format: 1, base: 'ptc' });
    expect(problemsIn(home)).toEqual([]);
    expect(stateOf(home)).toBe('current');
    expect((await home.run('materialize', {})).status).toBe('unchanged');
  });

  it('an upgrade makes it stale, and a refresh keeps its variant', async () => {
    const home = await materialized({ workflow: false });
    upgrade(home, later);
    expect(stateOf(home)).toBe('stale');
    expect(await done(home, 'materialize', {})).toMatchObject({ title: 'Refreshed ptc-cordis', notes: [] });
    expect(stateOf(home)).toBe('current');
    expect(markerOf(home)).toMatchObject({ version: later, workflow: false });
    expect(problemsIn(home)).toEqual([]);
  });

  it('the workflow switch goes both ways', async () => {
    const home = await materialized();
    const before = home.snapshot();
    await done(home, 'materialize', { workflow: false });
    expect(rowsOf(home, ID)['tool-workflow']).toBe(false);
    await done(home, 'materialize', { workflow: true });
    expect(home.snapshot()).toEqual(before);
  });

  it.each([
    [undefined, true, 1],
    ['0.38.0', true, 0],
    ['0.39.0', false, 0],
  ])('with dsh-gitbash-shell %s, Git Bash swaps the shells: %s', async (version, swaps, doubts) => {
    const manifest = { 'profiles/web/node_modules/dsh-gitbash-shell/package.json': JSON.stringify({ version }) };
    const home = open(PERSONA, version ? manifest : {});
    home.workspace.configure({ ...home.options, platform: 'win32' });
    const { notes } = await done(home, 'materialize', { gitBash: true });
    expect(rowsOf(home, ID)).toMatchObject({ 'tool-bash': swaps, 'tool-pwsh': !swaps });
    expect(notes).toHaveLength(1 + doubts);
  });

  it.each([
    ['an edit', (home) => done(home, 'setPrompt', { preset: ID, text: 'My own words.' }), 'My own words.'],
    ['a new file', (home) => home.write(`${folderOf(ID)}/notes.txt`, 'My own words.'), 'My own words.'],
  ])('after %s it is neither overwritten nor removed, and the diff is shown', async (_name, change, text) => {
    const home = await materialized();
    await change(home);
    expect(stateOf(home)).toBe('modified');
    expect(await refused(home, 'materialize', { remove: true })).toMatch(/You have changed/);
    expect(await refused(home, 'materialize', { workflow: false })).toMatch(/You have changed/);
    const { diffs } = await home.run('materialize', {});
    expect(diffs.map(({ before, after = '' }) => [before.includes(text), after.includes(text)])).toEqual([
      [true, false],
    ]);
  });

  it('removal leaves nothing, and no default that names it', async () => {
    const home = open();
    const before = home.snapshot();
    await done(home, 'materialize', {});
    await done(home, 'materialize', { remove: true });
    expect(home.snapshot()).toEqual(before);
    expect(existsSync(home.path(folderOf(ID)))).toBe(false);
    expect((await home.run('materialize', { remove: true })).status).toBe('unchanged');
    await done(home, 'materialize', {});
    await done(home, 'setDefault', { preset: ID });
    await done(home, 'materialize', { remove: true });
    expect(home.model.defaultId).toBe('standard');
  });

  it('a copy of it has no marker', async () => {
    const home = await materialized();
    await done(home, 'createPreset', { id: 'copy', from: ID });
    expect(home.read(`${folderOf('copy')}/.plugin-managed.json`)).toBeUndefined();
    expect(problemsIn(home)).toEqual([]);
  });
});

const marked = (fields) => ({
  [`${FOLDER}/agent.cordis.yml`]: '[]\n',
  [`${FOLDER}/.plugin-managed.json`]: JSON.stringify({ files: { 'agent.cordis.yml': sha256('[]\n') }, ...fields }),
});

it.each([
  ['unmarked', PTC_ERA, { [`${FOLDER}/agent.cordis.yml`]: '[]\n' }],
  ["the plugin's", PTC_ERA, marked({ managedBy: 'dsh-ptc-cordis-preset' })],
  ["a later version's", PTC_ERA, marked({ managedBy: 'dsh-preset-ide', format: 2 })],
  ['marked illegibly', PTC_ERA, { ...marked({}), [`${FOLDER}/.plugin-managed.json`]: '{' }],
  ['declared by hand', DECLARATIVE_ERA, { [PATCH]: declaration(ID, PERSONA) }],
  ['registered by the plugin', DECLARATIVE_ERA, { [PATCH]: '- insert: [{ name: dsh-ptc-cordis-preset }]\n' }],
])('leaves alone one that is %s', async (_name, version, files) => {
  const home = homeOn(version, files);
  expect(stateOf(home)).toBe('foreign');
  for (const remove of [false, true]) expect(await refused(home, 'materialize', { remove })).toMatch(/left alone/);
});

it("warns before the first edit of the plugin's folder", async () => {
  const { workspace } = homeOn(PTC_ERA, marked({ managedBy: 'dsh-ptc-cordis-preset' }));
  const { question } = await workspace.perform({ operation: { name: 'setPrompt', args: { preset: ID, text: 'x' } } });
  expect(question.id).toBe('plugin-managed');
});

it('records the SHA-256 of each file', async () => {
  const home = homeOn(PTC_ERA);
  await done(home, 'materialize', {});
  const { [`${FOLDER}/.plugin-managed.json`]: marker, ...files } = home.snapshot();
  const hashes = Object.entries(files).map(([path, bytes]) => [
    path.slice(FOLDER.length + 1),
    sha256(Buffer.from(bytes, 'latin1')),
  ]);
  expect(Object.entries(JSON.parse(marker).files)).toEqual(hashes);
});

it('turns its folder into a declaration once DSH stops reading folders', async () => {
  const home = homeOn(PTC_ERA);
  await done(home, 'materialize', { workflow: false });
  upgrade(home, DECLARATIVE_ERA);
  expect(stateOf(home)).toBe('stale');
  await done(home, 'materialize', {});
  expect([stateOf(home), existsSync(home.path(FOLDER))]).toEqual(['current', false]);
  expect(rowsOf(home, ID)['tool-workflow']).toBe(false);
});

describe.each([
  ['ahead of the upgrade', false],
  ['after the upgrade', true],
])('migrated %s', (_when, isUpgraded) => {
  const ROUTES = [
    ['0.1.2', PTC_ERA],
    [PTC_ERA, DECLARATIVE_ERA],
    [DECLARATIVE_ERA, '0.2.2'],
  ];
  async function migrated(from, to, edit) {
    const home = homeOn(from);
    await done(home, 'materialize', { workflow: false });
    await edit?.(home);
    if (isUpgraded) upgrade(home, to);
    await done(home, 'migrate', { to });
    expect((await home.run('migrate', { to })).status).toBe('unchanged');
    upgrade(home, to);
    return home;
  }

  it.each(ROUTES)('from %s to %s, it can still be refreshed', async (from, to) => {
    const home = await migrated(from, to);
    expect(stateOf(home)).toBe('stale');
    await done(home, 'materialize', {});
    expect([stateOf(home), rowsOf(home, ID)['tool-workflow'], problemsIn(home)]).toEqual(['current', false, []]);
  });

  it.each(ROUTES)("from %s to %s, it stays the user's if they had edited it", async (from, to) => {
    const home = await migrated(from, to, (edited) => done(edited, 'setPrompt', { preset: ID, text: 'Mine.' }));
    expect(await refused(home, 'materialize', {})).toMatch(/it is left/);
  });
});

it('is made anew after its declaration was lost', async () => {
  const home = homeOn(DECLARATIVE_ERA);
  await done(home, 'materialize', {});
  home.write(PATCH, '[]\n');
  expect(stateOf(home)).toBe('absent');
  await done(home, 'materialize', {});
  expect(stateOf(home)).toBe('current');
});

it('needs an installation', async () => {
  const home = new TestHome();
  expect(await refused(home, 'materialize', {})).toMatch(/installed DSH, and none was found/);
  expect(existsSync(home.path('.preset-ide'))).toBe(false);
});

describe('materialize derives the preset from the difference between ptc and cordis', () => {
  const PROFILE_CONDITION = `!!js "!ctx.get('profileContext')"`;
  const createRow = (name, more = '') =>
    `- { id: ${name.replace('/', '-')}, name: '~${name}'${more && `, ${more}`} }\n`;
  const createGroup = (...rows) =>
    `- id: extras\n  name: cordis:group\n  group: true\n  config:\n${rows.map((row) => `    ${row}`).join('')}`;
  const createManagerRow = (condition) => createRow('plugin-manager/tools', `disabled: ${condition}`);

  /** A home whose installation of `version` has these rows as its built-in presets. */
  function openWithPresets(version, presets, files = {}) {
    const patches = Object.entries(presets).map(([id, rows]) => [
      `node_modules/@deepseek-ai/dsh-web-app/presets/${id}.patch.yml`,
      rows ? declaration(id, PERSONA + rows.join(''), id === 'ptc' ? { availability: 'hidden' } : {}) : '[]\n',
    ]);
    return new TestHome(files, { installation: installRelease(version, Object.fromEntries(patches)) });
  }
  const getPlugins = (home, id = ID) => home.model.require(id).list.value;

  const PRESETS = {
    ptc: [
      createRow('tool-skill'),
      createManagerRow('true'),
      createGroup(createRow('tool-fs')),
      createRow('tool-registry-ptc'),
    ],
    cordis: [
      createRow('tool-skill', 'config: { excludedSkills: [pages] }'),
      createManagerRow(PROFILE_CONDITION),
      createGroup(createRow('tool-fs'), createRow('tool-web')),
      createRow('tool-registry-native'),
      createRow('tool-cordis'),
    ],
  };

  it('copies disabled conditions, excluded skills and missing rows, but not the native registry', async () => {
    const home = openWithPresets('0.4.0-rc.2', PRESETS);
    await done(home, 'materialize', {});
    const [, skillTool, manager, group, , cordisTool] = getPlugins(home, 'cordis');
    expect(getPlugins(home).slice(1)).toEqual([skillTool, manager, group, getPlugins(home, 'ptc').at(-1), cordisTool]);
    expect(home.model.require(ID).prompt.value).toMatch(/^Hello\.[^]*run_code/);
    expect(home.model.require(ID).prompt.value).not.toMatch(/define/);
  });

  it('the workflow option changes no row in a release without the workflow tool', async () => {
    const home = openWithPresets('0.4.0-rc.2', PRESETS);
    await done(home, 'materialize', {});
    const before = home.read(PATCH);
    expect((await done(home, 'materialize', { workflow: false })).notes).toEqual([expect.stringMatching(/no effect/)]);
    expect(home.read(PATCH)).toBe(before);
  });

  it("copies ptc without its availability where cordis is removed, and ignores a user's cordis", async () => {
    const presets = { ptc: [createRow('tool-cordis')], cordis: undefined };
    const home = openWithPresets('0.4.1-alpha.2', presets, { [PATCH]: declaration('cordis', createRow('tool-web')) });
    expect((await done(home, 'materialize', {})).notes).toContainEqual(expect.stringMatching(/built-in preset "ptc"/));
    expect(getPlugins(home)).toEqual(getPlugins(home, 'ptc'));
    expect([home.model.isOffered('ptc'), home.model.isOffered(ID)]).toEqual([false, true]);
  });

  it('refuses if no built-in preset has the Cordis tools', async () => {
    const home = openWithPresets('0.4.1-alpha.2', { ptc: [], cordis: undefined });
    expect(await refused(home, 'materialize', {})).toMatch(/"ptc" has no .*tool-cordis row/);
  });
});
