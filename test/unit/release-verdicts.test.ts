import { expect, it } from 'vitest';
import { PERSONA } from '../support/forms';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { declaration } from '../support/later-release';

const target = '0.4.0-rc.2';
const MISSING_PLUGIN = "- id: fs\n  name: '@deepseek-ai/dsh-tool-fss'\n";
const createPersona = (text) => `- id: persona\n  name: '@deepseek-ai/dsh-persona'\n  config:\n    prefix: ${text}\n`;
const createHome = (rows, entries = '') => new TestHome({ [PATCH]: declaration('mine', rows) + entries }, { target });

it('migrate reports a package that its target lacks, with no installation and no --target', async () => {
  const home = new TestHome({ [PATCH]: declaration('mine', MISSING_PLUGIN) }, { target: undefined });
  const { undecided } = await home.run('migrate', { preset: 'mine', to: target });
  expect(undecided).toEqual([expect.stringContaining('dsh-tool-fss')]);
});

it('migrate reports an error in a host row', async () => {
  const { undecided } = await createHome(PERSONA, '- id: tools\n  disabled: true\n').run('migrate', { to: target });
  expect(undecided).toContainEqual(expect.stringContaining('cannot run sessions without it'));
});

it('migrate reports a saved default that its target lacks', async () => {
  const home = createHome(PERSONA);
  await home.run('setDefault', { preset: 'cordis' });
  const { undecided } = await home.run('migrate', { to: '0.4.1-alpha.2' });
  expect(undecided).toEqual([expect.stringContaining('has no preset "cordis"')]);
});

it('setDefault refuses a preset with an error', async () => {
  const home = createHome(MISSING_PLUGIN);
  expect(await home.run('setDefault', { preset: 'mine' })).toMatchObject({ status: 'refused' });
  expect(home.read(PATCH)).not.toContain('selectedDefault');
});

it.each([
  ['Call schedule_update.', 'Call schedule_edit.'],
  ['Call schedule_update, not my_schedule_update_log.', 'Call schedule_edit, not my_schedule_update_log.'],
  ['Call my_schedule_update_log.', 'Call my_schedule_update_log.'],
  ['Use schedule_update or schedule_delete.', 'Use schedule_update or schedule_delete.'],
])('fixAll renames a tool only where it is a whole word and is not merged with another: %s', async (text, expected) => {
  const home = createHome(createPersona(text));
  await home.run('fixAll', { paths: [home.path(PATCH)] });
  expect(home.read(PATCH)).toContain(`prefix: ${expected}\n`);
});

it('fixAll leaves a preset directory that the target does not read', async () => {
  const rows = PERSONA.replace('prefix:', 'text:');
  const home = new TestHome({ [PRESET]: rows }, { target });
  await home.run('fixAll', { paths: [home.path(PRESET)] });
  expect(home.read(PRESET)).toBe(expand(rows));
});

it('a new declaration is gated in a home that has preset directories and no known installation', async () => {
  const home = new TestHome({ [PRESET]: PERSONA }, { target });
  await home.run('createPreset', { id: 'copy', from: 'mine' });
  expect(home.read(PATCH)).toContain('disabled: !!js');
});

it('check refuses a --home that does not exist', () => {
  const home = createHome(PERSONA);
  const { status, stderr } = home.cli('check', '--home', home.path('missing'));
  expect([status, stderr]).toEqual([2, expect.stringContaining('missing')]);
});

it.each([
  ['tool-schedule', '{}', 'warning'],
  ['tool-fs', '{ read: false, write: false, edit: false, readImage: true }', 'warning'],
  ['tool-fs', '{}', 'error'],
])('a second row of %s with the config %s is reported as: %s', (plugin, config, expected) => {
  const rows = ['first', 'second'].map((id) => `- { id: ${id}, name: '~${plugin}', config: ${config} }\n`);
  const findings = createHome(rows.join('')).findings();
  expect(findings.filter(({ rule }) => rule === 'registered-twice').map(({ severity }) => severity)).toEqual([
    expected,
  ]);
});
