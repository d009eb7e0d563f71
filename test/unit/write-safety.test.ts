import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { maskFile } from '../../server/src/model/mask-file';
import { SourceFile } from '../../server/src/yaml/source-file';
import { done, FORMS, PERSONA, refused, rowsOf, skillText } from '../support/forms';
import { expand, PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { homeOn, packageIn, PTC_ERA } from '../support/later-release';

const OFF = ['switchPresetRow', { preset: 'mine', row: 'persona', on: false }];
const DEFAULT = ['setDefault', { preset: 'mine' }];
const modeOf = (path) => (fs.statSync(path).mode & 0o777).toString(8);
const onPosix = it.skipIf(process.platform === 'win32');

describe.each(FORMS)('in $form', ({ open, file, folderOf, textOf }) => {
  it('a name that is no plain word is refused everywhere', async () => {
    const home = open(PERSONA, { [`${folderOf('mine')}/skills/notes.md`]: skillText('notes') });
    for (const name of ['../x', '..', '.', 'a/b', 'a\\b', '/x', 'C:x', '', ' ', 'X', 'a\n', 'nul', 'x'.repeat(300)]) {
      const messages = [
        await refused(home, 'createPreset', { id: name }),
        await refused(home, 'changeId', { preset: 'mine', id: name }),
        await refused(home, 'newSkill', { preset: 'mine', name }),
        await refused(home, 'renameSkill', { preset: 'mine', skill: 'notes', name }),
        await refused(home, 'newPlugin', { preset: 'mine', template: 'tool', name }),
      ];
      for (const message of messages) expect(message).toMatch(/cannot be used/);
      expect(await refused(home, 'removePreset', { preset: name })).toMatch(/There is no preset/);
    }
    expect(fs.existsSync(home.path('.preset-ide'))).toBe(false);
  });

  it('a skill whose front matter names a path is not copied there', async () => {
    const home = open(PERSONA, { [`${folderOf('mine')}/skills/a.md`]: skillText('../../x') });
    await done(home, 'createPreset', { id: 'other' });
    const args = { preset: 'mine', skill: '../../x', to: 'other' };
    expect(await refused(home, 'copySkill', args)).toMatch(/cannot be used/);
  });

  it('a read-only file stops the whole change', async () => {
    const home = open();
    fs.chmodSync(home.path(file), 0o444);
    const message = await refused(home, 'newSkill', { preset: 'mine', name: 'notes' });
    expect(message).toBe(`${home.path(file)} is read-only. Nothing was changed.`);
  });

  it.each([
    ['Latin-1', (text) => Buffer.from(`# café\n${text}`, 'latin1')],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16 without a mark', (text) => Buffer.from(text, 'utf16le')],
  ])('a file in %s is not written back', async (_name, encode) => {
    const home = open(PERSONA, { [file]: encode(textOf(PERSONA)) });
    expect(await refused(home, ...OFF)).toMatch(/is not UTF-8|cannot be read/);
    expect(await refused(home, 'createPreset', { id: 'copy', from: 'mine' })).toMatch(/is not UTF-8/);
  });

  it('a file that changed unseen is read again, and a diff that was shown holds or nothing is written', async () => {
    const home = open();
    const operation = { name: OFF[0], args: OFF[1] };
    const { fingerprint, diffs } = await home.workspace.perform({ operation, dryRun: true });
    expect([diffs[0].after, fs.existsSync(home.path('.preset-ide'))]).toEqual([
      expect.stringMatching(/disabled/),
      false,
    ]);
    fs.appendFileSync(home.path(file), '# Theirs.\n');
    expect((await home.workspace.perform({ operation, fingerprint })).message).toMatch(/changed since you saw/);
    expect(rowsOf(home)).toEqual({ persona: true });
    fs.appendFileSync(home.path(file), '# Theirs again.\n');
    await done(home, ...OFF);
    expect(home.read(file)).toMatch(/disabled: true[^]*# Theirs\.\n# Theirs again\.\n$/);
  });

  onPosix('a linked file is edited where it is, and keeps its mode', async () => {
    const home = open();
    const real = join(scratchFolder(), 'real.yml');
    fs.renameSync(home.path(file), real);
    fs.symlinkSync(real, home.path(file));
    fs.chmodSync(real, 0o640);
    await done(home, ...OFF);
    expect([fs.readlinkSync(home.path(file)), modeOf(real)]).toEqual([real, '640']);
    expect(fs.readFileSync(real, 'utf8')).toMatch(/disabled: true/);
  });

  onPosix('deleting takes a link but not what it leads to, and undo restores links and modes', async () => {
    const script = `${folderOf('mine')}/run.sh`;
    const home = open(PERSONA, { [script]: 'true', 'shared/notes/SKILL.md': skillText('notes') });
    const link = (name) => home.path(`${folderOf('mine')}/${name}`);
    fs.chmodSync(home.path(script), 0o750);
    fs.symlinkSync(home.path('shared'), link('skills'));
    fs.symlinkSync('nowhere', link('dangling'));
    await done(home, 'removePreset', { preset: 'mine' });
    expect([fs.existsSync(link('')), home.read('shared/notes/SKILL.md')]).toEqual([false, skillText('notes')]);
    await done(home, 'undo');
    expect([fs.readlinkSync(link('skills')), fs.readlinkSync(link('dangling'))]).toEqual([
      home.path('shared'),
      'nowhere',
    ]);
    expect(modeOf(home.path(script))).toBe('750');
  });

  onPosix('a rename takes links along, and each leads to what it led to', async () => {
    const [old, now] = [folderOf('mine'), folderOf('ours')];
    const home = open(PERSONA, { [`${old}/a.txt`]: 'a', 'shared/b.txt': 'b' });
    const links = {
      inside: 'a.txt',
      around: '../mine/a.txt',
      absolute: home.path(`${old}/a.txt`),
      outside: relative(home.path(old), home.path('shared')),
      dangling: 'nowhere',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, home.path(`${old}/${name}`));
    const linksIn = (folder) =>
      Object.fromEntries(Object.keys(links).map((name) => [name, fs.readlinkSync(home.path(`${folder}/${name}`))]));
    await done(home, 'changeId', { preset: 'mine', id: 'ours' });
    expect(linksIn(now)).toEqual({ ...links, around: 'a.txt', absolute: home.path(`${now}/a.txt`) });
    expect(fs.existsSync(home.path(old))).toBe(false);
    await done(home, 'undo');
    expect([linksIn(old), fs.existsSync(home.path(now))]).toEqual([links, false]);
  });

  onPosix.each([
    ['is a link', 'notes', () => scratchFolder({ 'SKILL.md': skillText('notes') })],
    ['links to its file', 'notes/SKILL.md', () => join(scratchFolder({ 'a.md': skillText('notes') }), 'a.md')],
    ['links to a file of its own', 'notes/SKILL.md', () => 'README.md'],
  ])('a skill whose folder %s is renamed', async (_case, name, target) => {
    const skills = `${folderOf('mine')}/skills`;
    const home = open(PERSONA, {
      [`${skills}/${dirname(name)}/README.md`]: name === 'notes' ? '' : skillText('notes'),
    });
    fs.symlinkSync(target(), home.path(`${skills}/${name}`));
    const before = home.snapshot();
    await done(home, 'renameSkill', { preset: 'mine', skill: 'notes', name: 'memo' });
    expect(home.read(`${skills}/memo/SKILL.md`)).toMatch(/^name: memo$/m);
    expect(fs.lstatSync(home.path(`${skills}/${name.replace('notes', 'memo')}`)).isSymbolicLink()).toBe(true);
    await done(home, 'undo');
    expect(home.snapshot()).toEqual(before);
  });

  it('a credentials file is not copied, and is renamed, deleted and brought back as the same file', async () => {
    const at = (id, name = '.env') => `${folderOf(id)}/${name}`;
    const home = open(PERSONA, { [at('mine')]: 'A=hunter2', [at('mine', 'credentials.mjs')]: '// Code.' });
    const inodeIn = (id) => fs.statSync(home.path(at(id))).ino;
    const inode = inodeIn('mine');
    const { notes } = await done(home, 'createPreset', { id: 'copy', from: 'mine' });
    expect(notes).toEqual([expect.stringMatching(/\.env holds credentials/)]);
    expect([home.read(at('copy')), home.read(at('copy', 'credentials.mjs'))]).toEqual([undefined, '// Code.']);
    await done(home, 'changeId', { preset: 'mine', id: 'ours' });
    expect(inodeIn('ours')).toBe(inode);
    await done(home, 'removePreset', { preset: 'ours' });
    expect(fs.existsSync(home.path(folderOf('ours')))).toBe(false);
    for (const number of [1, 2, 3])
      expect(home.read(`.preset-ide/0000000${number}.json`)).not.toContain(btoa('A=hunter2'));
    home.write(at('ours'), 'A=new');
    expect(JSON.stringify(await home.run('undo'))).toMatch(/\.env has changed since/);
    fs.rmSync(home.path(at('ours')));
    for (const _ of ['deletion', 'rename']) await done(home, 'undo');
    expect([inodeIn('mine'), fs.readdirSync(home.path('.preset-ide'))]).toEqual([inode, ['00000001.json']]);
  });

  it('unsaved text is edited in the editor, and if that fails the other files go back', async () => {
    const home = open();
    const before = home.snapshot();
    const skill = ['newSkill', { preset: 'mine', name: 'notes' }];
    home.workspace.files.setOpenText(home.path(file), `# Unsaved.\n${home.read(file)}`);
    expect(await refused(home, ...skill)).toMatch(/has unsaved changes/);
    home.workspace.editInEditor = async () => false;
    expect(await refused(home, ...skill)).toMatch(/did not accept/);
    const edits = [];
    home.workspace.editInEditor = async (changes) => edits.push(...changes) > 0;
    expect((await done(home, ...skill)).unsaved).toEqual([home.path(file)]);
    expect(edits[0].after.text).toMatch(/^# Unsaved\.[^]*tool-skill/);
    expect(home.snapshot()[file]).toBe(before[file]);
  });
});

describe("DSH's locks", () => {
  const LOCKS = [
    ['settings.yaml.lock', FORMS[0]],
    ['profiles/web/package.json.lock', FORMS[1]],
  ];

  it.each(LOCKS)('%s is respected while its holder lives', async (lock, { open }) => {
    const home = open(PERSONA, { [lock]: `${process.ppid}\n` });
    expect(await refused(home, ...DEFAULT)).toContain(`Another program holds the lock ${home.path(lock)}`);
  });

  it.each(LOCKS)('%s is taken over once its holder is dead', async (lock, { open }) => {
    const { pid } = spawnSync(process.execPath, ['-v']);
    const home = open(PERSONA, { [lock]: `${pid}\n`, '.preset-ide/lock': `${pid}\n` });
    await done(home, ...DEFAULT);
    expect([home.model.defaultId, home.read(lock)]).toEqual(['mine', undefined]);
  });
});

onPosix("a link into DSH's installation is not written through", async () => {
  const home = homeOn(PTC_ERA, { '.agent-presets/mine/preset.yml': 'name: Mine\n' });
  const shipped = join(packageIn(home.options.installation, 'dsh-agent-presets'), 'presets/minimal/agent.cordis.yml');
  fs.symlinkSync(shipped, home.path(PRESET));
  expect(await refused(home, ...OFF)).toMatch(/belongs to DSH/);
});

onPosix('what may hold secrets is private', async () => {
  const home = new TestHome({ [PRESET]: '[]' });
  await done(home, ...DEFAULT);
  await done(home, 'switchHostRow', { row: 'session-title-llm', on: false });
  const modes = ['settings.yaml', PATCH, '.preset-ide', '.preset-ide/00000001.json'].map((name) =>
    modeOf(home.path(name)),
  );
  expect(modes).toEqual(['600', '600', '700', '600']);
});

it('refuses a change that is too large to undo', async () => {
  const home = new TestHome({ [PRESET]: '[]' });
  for (const name of ['a', 'b']) {
    home.write(`.agent-presets/mine/${name}`, '');
    fs.truncateSync(home.path(`.agent-presets/mine/${name}`), 40 * 2 ** 20);
  }
  expect((await home.run('removePreset', { preset: 'mine' })).message).toMatch(/more than 64 MiB/);
  expect(home.read(PRESET)).toBe('[]');
});

describe('undo', () => {
  const name = (home, value, preset = 'mine') => done(home, 'setMetadata', { preset, field: 'name', value });

  it('loses no later edit, but can pass it by', async () => {
    const home = FORMS[0].open();
    await name(home, 'Mine');
    await done(home, ...OFF);
    home.write(PRESET, '[] # By hand.\n');
    expect((await home.run('undo')).question.message).toMatch(/has changed since/);
    await done(home, 'undo', undefined, { earlier: 'earlier' });
    expect(home.snapshot()).toEqual({ [PRESET]: '[] # By hand.\n' });
    expect(await refused(home, 'undo')).toMatch(/would lose that/);
  });

  it('takes back the change that a button names, and no other', async () => {
    const home = FORMS[0].open();
    const { title } = await done(home, ...OFF);
    await name(home, 'Mine');
    await done(home, 'undo', { title });
    expect([rowsOf(home), home.model.require('mine').name]).toEqual([{ persona: true }, 'Mine']);
    expect(await refused(home, 'undo', { title })).toMatch(/no longer in the undo history/);
  });

  it('reaches back fifty changes', async () => {
    const home = new TestHome({
      [PRESET]: '[]',
      '.agent-presets/old/agent.cordis.yml': '[]',
      '.agent-presets/old/.env': '',
    });
    await done(home, 'removePreset', { preset: 'old' });
    for (let count = 1; count <= 52; count++) await name(home, `No. ${count}`);
    for (let count = 1; count <= 50; count++) await done(home, 'undo');
    expect(home.model.require('mine').name).toBe('No. 2');
    expect(await refused(home, 'undo')).toBe('There is nothing to undo.');
    expect(fs.readdirSync(home.path('.preset-ide'))).toEqual([]);
  });

  it('in a copy of a home leaves the original alone', async () => {
    const [home, copy] = [new TestHome({ [PRESET]: '[]' }), new TestHome()];
    await name(home, 'Mine');
    fs.cpSync(home.directory, copy.directory, { recursive: true });
    await done(copy, 'undo');
    expect([home, copy].map(({ model }) => model.require('mine').name)).toEqual(['Mine', undefined]);
  });
});

describe('secrets', () => {
  const SECRET = 'hunter2hunter2';

  it.each([
    ['a.yml', `env: { A: ${SECRET} }`],
    ['a.yml', `headers:\n  X-Any: |\n    ${SECRET}\n`],
    ['a.yml', `apiKey: "${SECRET}!"`],
    ['a.yml', `args: [--token, ${SECRET}]`],
    ['a.yml', `url: https://me:${SECRET}@example.com`],
    ['a.yml', `env:\n  A: !!js process.env.A ?? '${SECRET}'`],
    ['a.yml', `mine: &mine ${SECRET}\nenv: { A: *mine }`],
    ['a.yml', `mine: &mine { A: ${SECRET} }\nenv: *mine`],
    ['a.yml', `env:\n  - DB=${SECRET}`],
    ['a.yml', `env: { A: [${SECRET}] }`],
    ['a.yml', `headers: 'X-Any: ${SECRET}'`],
    ['a.yml', `command: serve --token ${SECRET}`],
    ['a.yml', `url: https://example.com/?access_token=${SECRET}`],
    ['a.yml', `- env:\n    A: 1\n    B: @${SECRET}\n  id: a`],
    ['a.yml', `- env:\r\n    B: *${SECRET}\r\n`],
    ['a.yml', `- headers: { A: @${SECRET} }\n  id: a`],
    ['a.yml', `# password: ${SECRET}!`],
    ['a.yml', `a: [\npassword: ${SECRET}\n: :`],
    ['a.json', `{ "env": { "A": "${SECRET}" } }`],
    ['a.mjs', `const apiKey = '${SECRET}';`],
    ['a.sh', `run: TOKEN=${SECRET} ./a`],
    ['.env', `A=${SECRET}`],
  ])('are masked in %s: %j', (name, text) => {
    expect(maskFile(new SourceFile(name, text))).not.toContain(SECRET);
  });

  it('are told from names and numbers', () => {
    const text = `apiKeyEnv: MY_LONG_KEY_NAME\nmaxTokens: 100000000\nenv:\n  A: !!js process.env.A ?? ''\n`;
    expect(maskFile(new SourceFile('a.yml', text))).toBe(text);
  });

  it('are not quoted as the name of an alias', () => {
    const findings = new TestHome({ [PRESET]: `- name: a\n  config:\n    password: *${SECRET}\n` }).findings();
    expect(findings.map(({ message }) => message).join()).toMatch(/unidentified alias\./);
  });

  it('reach no diff and no message of the command line', () => {
    const mcp = `- id: mcp\n  name: '~mcp-client'\n  config: { serverName: a, transport: stdio, command: a, env: { A: ${SECRET} } }\n`;
    const home = new TestHome({ [PRESET]: mcp, '.agent-presets/mine/.env': `A=${SECRET}` });
    const output = [
      ['plugin', 'mine', 'off', 'mcp', '--dry-run'],
      ['remove', 'mine', '--dry-run'],
      ['new', 'copy', '--from', 'mine'],
      ['undo', '--dry-run'],
      ['plugin', 'mine', 'add', 'tool-fs', '--set', `readLimit=${SECRET}`],
      ['mcp', 'b', '--preset', 'mine', '--', 'b', '--token', SECRET],
    ].map((words) => Object.values(home.cli(...words)).join('\n'));
    expect(output.filter((text) => text.includes(SECRET))).toEqual([]);
    expect(output.filter((text) => text.includes('••••••'))).toHaveLength(3);
    expect(home.read('.agent-presets/copy/agent.cordis.yml')).toContain(expand(mcp));
  });
});
