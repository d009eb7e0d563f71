import { describe, expect, it } from 'vitest';
import { requireRow } from '../../server/src/model/rows/row-keys';
import { done, FORMS, PERSONA, problemsIn, refused, rowsOf } from '../support/forms';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { DECLARATIVE_ERA, PTC_ERA } from '../support/later-release';

it.each(FORMS)('a change to $form says where to look', async ({ open }) => {
  const home = open(PERSONA, {});
  const shown = async (name, args) => {
    const { path, line = 0 } = (await done(home, name, args)).reveal;
    return home.model.files.read(path).text.split('\n')[line].trim();
  };
  const server = { name: 'notes', target: ['node'] };
  expect(await shown('addMcpServer', { ...server, preset: 'mine' })).toBe('- id: mcp-notes');
  expect(await shown('addRow', { preset: 'mine', module: 'tool-fs' })).toBe('- id: tool-fs');
  expect(await shown('addMcpServer', { ...server, name: 'other' })).toBe('- insert:');
  expect(await shown('configureHostRow', { row: 'session-title' })).toBe('- id: session-title');
  expect(await shown('createPreset', { id: 'next' })).toMatch(/^- id: (persona|preset-next)$/);
});

const DELEGATION = `- id: flow
  name: cordis:group
  group: true
  isolate:
    terminals: true
  config:
    - id: pty
      name: '~terminal'
    - id: backend
      name: '~terminal-bash'
`;
const MCP = `- id: mcp\n  name: '~mcp-client'\n  config: { serverName: notes, transport: stdio, command: notes }\n`;

const toggle = (home, row, on, answers) => done(home, 'switchPresetRow', { preset: 'mine', row, on }, answers);

describe.each(FORMS)('in $form', ({ open, file, folderOf, textOf }) => {
  const web = (more) => `- id: web\n  name: '~tool-web'\n${more}`;

  it.each([
    ['no gate', web('  config: {}\n'), false, web('  disabled: true\n  config: {}\n')],
    ['flow style', `- { id: web, name: '~tool-web' }\n`, false, `- { id: web, name: '~tool-web', disabled: true }\n`],
    [
      'an open gate',
      web(`  disabled: !!js process.platform === 'win32' # note\n`),
      false,
      web(`  disabled: true # was: !!js process.platform === 'win32' # note\n`),
    ],
    [
      'a closed gate',
      web(`  disabled: !!js "process.platform !== 'win32'"\n`),
      true,
      web(`  disabled: false # was: !!js "process.platform !== 'win32'"\n`),
    ],
    [
      'a gate that only running it could decide',
      web('  disabled: !!js process.env.CI\n'),
      false,
      web('  disabled: true # was: !!js process.env.CI\n'),
    ],
  ])('a row with %s is switched, and switched back to the byte', async (_name, before, on, after) => {
    const home = open(before);
    await toggle(home, 'web', on);
    expect(home.read(file)).toBe(textOf(after));
    await toggle(home, 'web', !on);
    expect(home.read(file)).toBe(textOf(before));
  });

  it('forcing a gated row on asks first, and taking that back says that the gate decides again', async () => {
    const home = open(web('  disabled: !!js process.env.CI\n'));
    const operation = { name: 'switchPresetRow', args: { preset: 'mine', row: 'web', on: true } };
    expect((await home.workspace.perform({ operation })).question.id).toBe('gate');
    await toggle(home, 'web', true);
    expect((await toggle(home, 'web', false)).notes).toEqual(['Its condition decides again whether it runs.']);
  });

  it('rows that would lose a service are named, and taken along', async () => {
    const home = open(DELEGATION);
    const { question } = await home.run('switchPresetRow', { preset: 'mine', row: 'pty', on: false });
    expect(question.message).toMatch(/Without "pty".*: backend\./);
    await toggle(home, 'pty', false, { dependents: 'with-dependents' });
    expect(rowsOf(home)).toEqual({ flow: true, pty: false, backend: false });
    await toggle(home, 'backend', true, { dependents: 'with-dependents' });
    expect(home.read(file)).toBe(textOf(DELEGATION));
    await toggle(home, 'pty', false, { dependents: 'alone' });
    expect(rowsOf(home)).toEqual({ flow: true, pty: false, backend: true });
  });

  it('a group is switched as a whole, and goes with its last rows', async () => {
    const home = open(PERSONA + DELEGATION);
    await toggle(home, 'flow', false);
    expect(rowsOf(home)).toEqual({ persona: true, flow: false, pty: false, backend: false });
    await toggle(home, 'flow', true);
    await done(home, 'removeRow', { preset: 'mine', row: 'pty' }, { dependents: 'with-dependents' });
    expect(home.read(file)).toBe(textOf(PERSONA));
    await done(home, 'removeRow', { preset: 'mine', row: '@deepseek-ai/dsh-persona' });
    expect(home.model.require('mine').list.value).toEqual([]);
  });

  it('a new row gets its provider and a realm, and the next one joins them', async () => {
    const home = open();
    await done(home, 'addRow', { preset: 'mine', module: 'terminal-bash' });
    await done(home, 'addRow', { preset: 'mine', module: 'dsh-tool-bash-persistent' });
    expect(home.model.require('mine').list.value[1]).toMatchObject({
      isolate: { terminals: true },
      config: [{ id: 'terminal' }, { id: 'terminal-bash' }, { id: 'tool-bash-persistent' }],
    });
    expect(problemsIn(home)).toEqual([]);
  });

  it.each([
    [{ module: 'persona' }, /already has dsh-persona, as the row "persona"/],
    [{ module: 'tool-wbe' }, /Did you mean "tool-web"/],
    [{ module: './missing.mjs' }, /There is no file/],
    [{ module: 'node:fs' }, /library/],
    [{ module: 'dsh-jobs' }, /machinery/],
    [{ module: 'dsh-tools' }, /host already runs/],
    [{ module: 'mcp-client' }, /needs values for: serverName \(string\), command \(string\)/],
    [{ module: 'tool-fs', config: { readLimit: 'many' } }, /"readLimit" must be/],
    [{ module: 'tool-fs', config: { readLimit: 0 } }, /"readLimit" must be .*[>≥]/],
    [{ module: 'persona', config: { prefix: 'Again.' } }, /persona already registers/],
  ])('adding %j is refused', async (args, reason) => {
    expect(await refused(open(), 'addRow', { preset: 'mine', ...args })).toMatch(reason);
  });

  it('an edited plugin gets a new specifier each time', async () => {
    const home = open();
    const { reveal } = await done(home, 'newPlugin', { preset: 'mine', template: 'section', name: 'brief' });
    for (const version of [2, 3]) {
      await done(home, 'bumpPluginVersion', { file: reveal.path });
      expect(home.read(file)).toMatch(new RegExp(`/brief\\.mjs\\?v=${version}\n`));
    }
    expect(problemsIn(home)).toEqual([]);
    expect(await refused(home, 'bumpPluginVersion', { file: home.path('x.mjs') })).toMatch(/No preset loads/);
  });

  it('a new plugin overwrites no file, and guards no misspelt tool', async () => {
    const home = open(`- name: '~tool-fs'\n`, { [`${folderOf('mine')}/mine.mjs`]: '// Mine.' });
    const add = (args) => refused(home, 'newPlugin', { preset: 'mine', template: 'guard', name: 'guard', ...args });
    expect(await add({ name: 'mine' })).toMatch(/already exists/);
    expect(await add({ tools: ['wirte'] })).toMatch(/Did you mean "write"/);
    expect(await add({ template: 'tool', name: 'read' })).toMatch(/already registers "read"/);
  });

  it('an MCP server finds its own files, and gets secrets by name', async () => {
    const home = open(PERSONA, { [`${folderOf('mine')}/server.mjs`]: '' });
    const server = { name: 'notes', target: ['node', 'server.mjs', '--flag'], variables: ['TOKEN'] };
    await done(home, 'addMcpServer', { preset: 'mine', ...server });
    const { config, row } = requireRow(home.model.require('mine').mount, 'mcp-notes');
    expect(config.args).toEqual([home.path(`${folderOf('mine')}/server.mjs`), '--flag']);
    expect(row.get('config').value.env).toEqual({ TOKEN: { __jsExpr: "process.env.TOKEN ?? ''" } });
    expect(problemsIn(home)).toEqual([]);
    expect(await refused(home, 'addMcpServer', server)).toMatch(/"notes" is taken/);
    expect(await refused(home, 'addMcpServer', { ...server, name: 'b', variables: ['A=b'] })).toMatch(/only the names/);
    expect(await refused(home, 'addMcpServer', { name: 'c', target: ['http://127.0.0.1', 'x'] })).toMatch(/no arg/);
  });

  it('a file that does not parse is not edited', async () => {
    const home = open(`${PERSONA}- name: @broken\n`);
    expect(await refused(home, 'switchPresetRow', { preset: 'mine', row: 'persona', on: false })).toMatch(/[mM]end/);
    expect(await refused(home, 'setPrompt', { preset: 'mine', text: 'x' })).toMatch(/[mM]end/);
  });
});

describe('when DSH sees a change', () => {
  it.each([
    ['persona', '0.1.0-rc.8', 'restart', (rows) => new TestHome({ [PRESET]: rows })],
    ['mcp', '0.1.0-rc.8', 'next-session', (rows) => new TestHome({ [PRESET]: rows })],
    // From 0.1.2 a server name is unique only in its preset.
    ['persona', PTC_ERA, 'next-session', FORMS[0].open],
    ['persona', DECLARATIVE_ERA, 'next-session', FORMS[1].open],
  ])('turning off %s beside an MCP server on %s has the effect %s', async (row, _version, effect, open) => {
    expect((await toggle(open(PERSONA + MCP), row, false)).effect).toBe(effect);
  });
});

describe('on the host', () => {
  const HOME_PATCH = 'cordis.patch.yml';
  const flip = (home, on, row = 'session-title-llm', answers) => done(home, 'switchHostRow', { row, on }, answers);

  it('a toggle replaces the placeholder, and then edits its own entry', async () => {
    const home = new TestHome({ [PATCH]: '# Mine.\n[]\n' });
    await flip(home, false);
    expect(home.read(PATCH)).toBe('# Mine.\n- id: session-title-llm\n  disabled: true\n');
    await flip(home, true);
    expect(home.read(PATCH)).toBe('# Mine.\n- id: session-title-llm\n  disabled: false\n');
  });

  it("a row that the home's patch decides is switched there", async () => {
    const home = new TestHome({ [HOME_PATCH]: '- id: session-title-llm\n  disabled: true\n' });
    await flip(home, true);
    expect(home.snapshot()).toEqual({ [HOME_PATCH]: '- id: session-title-llm\n  disabled: false\n' });
  });

  it('an inserted row without an id is switched where it is', async () => {
    const patch = `- insert:\n    - name: '~time-context'\n`;
    const home = new TestHome({ [PATCH]: patch });
    await flip(home, false, 'dsh-time-context');
    expect(home.read(PATCH)).toBe(expand(`${patch}      disabled: true\n`));
  });

  it('presets that would lose a service are named', async () => {
    const home = new TestHome({ [PRESET]: `- name: '~tool-web'\n` });
    const { question } = await home.run('switchHostRow', { row: 'web', on: false }, { dependents: 'with-dependents' });
    expect(question.message).toMatch(/will fail to mount: mine\./);
  });

  it('setting one key restates the others', async () => {
    const home = new TestHome({ 'settings.yaml': 'agent-default-model:\n  model: other\n' });
    const configOf = () => requireRow(home.model.host.mount, 'agent-default-model').row.get('config').value;
    const shipped = configOf();
    const { notes } = await done(home, 'configureHostRow', { row: 'agent-default-model', values: { model: 'mine' } });
    expect(Object.keys(shipped).length).toBeGreaterThan(1);
    expect(configOf()).toEqual({ ...shipped, model: 'mine' });
    expect(notes).toEqual([expect.stringMatching(/settings\.yaml sets "model" too/)]);
    const misspelt = { row: 'agent-default-model', values: { modle: 'x' } };
    expect(await refused(home, 'configureHostRow', misspelt)).toMatch(/has no option "modle"/);
  });

  it.each(['- id: [\n', 'id: x\n'])('nothing is added to the broken patch %j', async (patch) => {
    const home = new TestHome({ [PATCH]: patch });
    expect(await refused(home, 'switchHostRow', { row: 'session-title-llm', on: false })).toMatch(/mended first/);
  });
});

describe('a quick fix', () => {
  const broken = () => new TestHome({ [PATCH]: '# All gone.\n' });

  it('is made by its title, once', async () => {
    const home = broken();
    const args = { path: home.path(PATCH), title: home.findings()[0].fixes[0].title };
    await done(home, 'applyFix', args);
    expect(home.read(PATCH)).toBe('# All gone.\n[]\n');
    expect(await refused(home, 'applyFix', args)).toBe('That problem is gone.');
  });

  it('is undone like any other change', async () => {
    const home = broken();
    await done(home, 'fixAll', { paths: [home.path(PATCH)] });
    expect(problemsIn(home)).toEqual([]);
    await done(home, 'undo');
    expect(home.read(PATCH)).toBe('# All gone.\n');
  });
});
