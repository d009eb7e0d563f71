import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expand, PRESET, TestHome } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';
import { CLI, ROOT } from '../support/places';

const ON_ANY_CASE = ['-r', join(ROOT, 'test/support/any-case.cjs'), CLI];
const WRONG = "- name: '~tool-web'\n  config: { fetch: 1 }\n";
const HOME = 'any-case-home';
const rulesOf = (diagnostics) => diagnostics?.map(({ code }) => code) ?? [];

/** `path` is in a home that lies on a disk where case does not matter. */
function homeWith(files) {
  const home = new TestHome(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${HOME}/${name}`, text])));
  return { home, path: (name) => home.path(`${HOME}/${name}`) };
}

async function serve(files, { args = ON_ANY_CASE, given = HOME } = {}) {
  const { home, path } = homeWith(files);
  const initializationOptions = { ...home.options, home: home.path(given) };
  const client = await new LspClient().start([...args, 'lsp', '--stdio'], { initializationOptions });
  onTestFinished(() => client.stop());
  const problems = () =>
    Object.fromEntries(
      [...client.diagnostics].filter(([, all]) => all.length).map(([uri, all]) => [uri, rulesOf(all)]),
    );
  const settled = (wanted) => expect.poll(problems, { timeout: 20_000 }).toEqual(wanted);
  return { home, path, client, settled };
}

test('a home that is named in another case has its problems under the stored spelling', async () => {
  const { path, settled } = await serve({ [PRESET]: WRONG }, { given: 'any-case-HOME' });
  await settled({ [uriOf(path(PRESET))]: ['config-value'] });
});

test('a file that is open under another spelling is the same file, and is listed once', async () => {
  const { path, client, settled } = await serve({ [PRESET]: WRONG });
  const [stored, other] = [path(PRESET), path('.agent-presets/MINE/Agent.cordis.yml')];
  await settled({ [uriOf(stored)]: ['config-value'] });
  client.open(other, expand("- name: '~tool-fss'\n"));
  await settled({ [uriOf(other)]: ['module-not-found'] });
  expect(await client.query('whatIs', { path: other })).toMatchObject({ role: 'composition', preset: 'mine' });
  client.close(other);
  await settled({ [uriOf(stored)]: ['config-value'] });
});

test('closing one of two spellings leaves the text of the other', async () => {
  const { path, client, settled } = await serve({ [PRESET]: '[]' });
  const [first, second] = [path(PRESET), path('.agent-presets/MINE/agent.cordis.yml')];
  client.open(first, expand(WRONG));
  client.open(second, '[]');
  await client.nextDiagnostics(second);
  client.close(second);
  await settled({ [uriOf(first)]: ['config-value'] });
});

test('a letter of two characters is the same as that letter in one', async () => {
  const name = (form) => `\u0439/${PRESET}`.normalize(form);
  const { path, client, settled } = await serve({ [name('NFD')]: '[]' }, { given: `${HOME}/\u0438\u0306` });
  client.open(path(name('NFC')), expand(WRONG));
  await settled({ [uriOf(path(name('NFC')))]: ['config-value'] });
  expect(await client.query('needingAttention')).toEqual(['mine']);
});

test('a folder whose name changes only in case takes its open file along', async () => {
  const before = '.agent-presets/Mine/agent.cordis.yml';
  const { path, client, settled } = await serve({ [before]: '[]' });
  client.open(path(before), expand(WRONG));
  await settled({ [uriOf(path(before))]: ['preset-folder', 'config-value'] });
  renameSync(path('.agent-presets/Mine'), path('.agent-presets/mine'));
  await settled({ [uriOf(path(before))]: ['config-value'] });
  expect(await client.query('needingAttention')).toEqual(['mine']);
});

test('a patch that its bundle spells in another case follows the editor and the disk', async () => {
  const patch = 'profiles/web/node_modules/extra/cordis.patch.yml';
  const row = (id) => expand(`- insert: [{ id: ${id}, name: '~time-context' }]\n`);
  const { home, path, client } = await serve({
    'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["extra"] } } }',
    'profiles/web/node_modules/extra/package.json': '{ "dsh": { "bundle": { "patch": "Cordis.Patch.yml" } } }',
    [patch]: row('stored'),
  });
  const composed = () => expect.poll(() => client.query('effectiveConfig', {}), { timeout: 20_000 });
  await composed().toContain('id: stored');
  home.write(`${HOME}/${patch}`, row('saved'));
  await composed().toContain('id: saved');
  client.open(path(patch), row('typed'));
  await composed().toContain('id: typed');
  client.close(path(patch));
  await composed().toContain('id: saved');
});

test.each([
  ['a new id', ['set', 'other', 'id', 'mine'], /already/],
  ['a copy', ['new', 'mine', '--from', 'other'], /already/],
  ['a fix', ['check', '--fix'], /preset-folder/],
])('%s does not write over a folder that differs only in case', (_title, words, message) => {
  const { home, path } = homeWith({
    '.agent-presets/Mine/agent.cordis.yml': '# Mine.\n[]',
    '.agent-presets/other/agent.cordis.yml': '[]',
  });
  const before = home.snapshot();
  const flags = ['--home', path(''), '--target', '0.1.0-rc.8'];
  const { stdout, stderr } = spawnSync(process.execPath, [...ON_ANY_CASE, ...flags, ...words], { cwd: path('') });
  expect(`${stdout}${stderr}`).toMatch(message);
  expect([home.snapshot(), readdirSync(path('.agent-presets'))]).toEqual([before, ['Mine', 'other']]);
});

test('the command line finds a file of the home under another spelling', () => {
  const { home, path } = homeWith({ 'settings.yaml': 'a: [' });
  const args = ['--home', home.path('any-case-HOME'), '--target', '0.1.0-rc.8', 'check', path('Settings.yaml')];
  const { stdout } = spawnSync(process.execPath, [...ON_ANY_CASE, ...args], { encoding: 'utf8' });
  expect(stdout).toContain('yaml-syntax');
});

test('where case matters, two spellings are two files', async ({ skip }) => {
  const other = '.agent-presets/Mine/agent.cordis.yml';
  const { path, client, settled } = await serve({ [PRESET]: '[]', [other]: '[]' }, { args: [CLI] });
  skip(existsSync(path('.agent-presets/MINE')));
  client.open(path(PRESET), expand(WRONG));
  await settled({ [uriOf(path(PRESET))]: ['config-value'], [uriOf(path(other))]: ['preset-folder'] });
});
