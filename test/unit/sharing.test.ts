import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import AdmZip from 'adm-zip';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { Refusal } from '../../server/src/base/refusal';
import { unpackArchive } from '../../server/src/features/sharing/archive';
import { skillsOf } from '../../server/src/model/home/skills';
import { expand, PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA, homeOn, PTC_ERA } from '../support/later-release';

const FOLDER = '.agent-presets/mine';
const ROWS = `# Mine.
- id: persona
  name: '~persona'
  config:
    text: Take notes.
- id: mine
  name: ./mine.mjs
- id: skill-filesystem
  name: '~skill-filesystem'
  config:
    customSkillDirs:
      - !!js process.getBuiltinModule('node:url').fileURLToPath(new URL('skills/', baseUrl))
- id: tool-skill
  name: '~tool-skill'
`;
const FILES = {
  [PRESET]: ROWS,
  [`${FOLDER}/preset.yml`]: 'name: 笔记\ndescription: Notes\n',
  [`${FOLDER}/mine.mjs`]: 'export function apply() {}\n',
  [`${FOLDER}/skills/notes/SKILL.md`]: '---\nname: notes\ndescription: Take notes.\n---\n',
  [`${FOLDER}/skills/notes/图片 1.png`]: Buffer.from([0x89, 0, 0xff, 0xfe]),
};
const KEY = `sk-${'a1b2'.repeat(8)}`;
const MANIFEST = JSON.stringify({ format: 'dsh-preset', version: 1, id: 'mine' });
const LEAST = [
  ['manifest.json', MANIFEST],
  ['preset/agent.cordis.yml', '[]\n'],
];

/** Entries are `[name, content, amend]`. Names go in as given, which the library would otherwise tidy. */
function zipOf(entries) {
  const zip = new AdmZip();
  for (const [index, [name, content, amend]] of entries.entries()) {
    const entry = zip.addFile(`${index}`, Buffer.from(content));
    entry.entryName = name;
    amend?.(entry);
  }
  return zip.toBuffer();
}

async function exported(home, answers) {
  const file = join(scratchFolder(), 'mine.dshpreset');
  return { ...(await home.run('exportArchive', { preset: 'mine', file }, answers)), file };
}
const contentsOf = (file) =>
  Object.fromEntries(new AdmZip(file).getEntries().map((entry) => [entry.entryName, entry.getData().toString()]));
const saved = (bytes) => join(scratchFolder({ 'a.dshpreset': bytes }), 'a.dshpreset');

describe('export', () => {
  it('writes the manifest and the folder, and import gives back every byte', async () => {
    const [from, to] = [new TestHome(FILES), new TestHome()];
    chmodSync(from.path(`${FOLDER}/mine.mjs`), 0o755);
    const { file, notes } = await exported(from);
    expect(notes).toEqual([]);
    expect(JSON.parse(contentsOf(file)['manifest.json'])).toEqual({
      format: 'dsh-preset',
      version: 1,
      id: 'mine',
      name: '笔记',
      description: 'Notes',
      sourceDshVersion: '0.1.0-rc.8',
      exportedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    expect((await to.run('importArchive', { file })).status).toBe('done');
    expect(to.snapshot()).toEqual(from.snapshot());
    expect(statSync(to.path(`${FOLDER}/mine.mjs`)).mode & 0o100).toBe(0o100);
    await to.run('undo');
    expect(to.snapshot()).toEqual({});
  });

  it.each([
    ['agent.cordis.yml', `- name: ./mine.mjs\n  config:\n    env: { API_TOKEN: 9f8e7d6c5b4a }\n`, 3],
    ['agent.cordis.yml', `[]\n# was ${KEY}\n`, 2],
    ['mine.mjs', `\r\nconst key = '${KEY}';\r\n`, 2],
    ['data/config.json', '{\n  "apiKey": "9f8e7d6c5b4a"\n}\n', 2],
    ['deploy.pem', '-----BEGIN OPENSSH PRIVATE KEY-----\n', 1],
  ])('stops at a secret in %s without repeating it', async (name, text, line) => {
    const home = new TestHome({ ...FILES, [`${FOLDER}/${name}`]: text });
    const { status, stderr } = home.cli('export', 'mine', 'out.dshpreset');
    expect([status, home.read('out.dshpreset')]).toEqual([1, undefined]);
    expect(stderr).toContain(`secret: ${name}:${line}.`);
    expect(stderr).not.toMatch(/a1b2|9f8e/);
    expect((await exported(home, { secret: 'not-secret' })).status).toBe('done');
  });

  it("looks for secrets in a declaration's own lines only", async () => {
    const other = declaration('other', `- { name: x, config: { apiKey: ${KEY} } }\n`);
    expect(
      (await exported(homeOn(DECLARATIVE_ERA, { [PATCH]: other + declaration('mine', '- name: x\n') }))).status,
    ).toBe('done');
    const { question } = await exported(homeOn(DECLARATIVE_ERA, { [PATCH]: other.replaceAll('other', 'mine') }));
    expect(question.message).toContain('secret: cordis.patch.yml:7.');
  });

  it('leaves out credentials, clutter, links that lead outside, and itself', async () => {
    const home = new TestHome({
      ...FILES,
      [`${FOLDER}/.env`]: KEY,
      [`${FOLDER}/.git/config`]: '',
      'private/notes.txt': 'mine',
    });
    symlinkSync(home.path('private'), home.path(`${FOLDER}/linked`));
    symlinkSync('.env', home.path(`${FOLDER}/settings.txt`));
    const file = home.path(`${FOLDER}/mine.dshpreset`);
    await home.run('exportArchive', { preset: 'mine', file });
    expect((await home.run('exportArchive', { preset: 'mine', file })).question.id).toBe('overwrite');
    const { notes } = await home.run('exportArchive', { preset: 'mine', file }, { overwrite: 'overwrite' });
    expect(notes.map((note) => /Left out ([^,]+)/.exec(note)[1])).toEqual(['.env', 'settings.txt', 'linked/notes.txt']);
    expect(Object.keys(contentsOf(file))).toHaveLength(Object.keys(FILES).length + 1);
  });

  it('makes paths into the folder relative, and points out the others', async () => {
    const home = new TestHome(FILES);
    const rows = [home.path(`${FOLDER}/mine.mjs`), '../shared/a.mjs', '/home/ann/a.mjs']
      .map((name) => `- name: ${name}\n`)
      .join('');
    home.write(PRESET, rows);
    home.write(`${FOLDER}/run.sh`, `cd ${home.path('user')}/work\n`);
    const { file, notes } = await exported(home);
    expect(contentsOf(file)['preset/agent.cordis.yml']).toBe(rows.replace(home.path(FOLDER), '.'));
    expect(notes).toEqual([
      'agent.cordis.yml:3 names a path of this machine.',
      'run.sh:1 names a path of this machine.',
      expect.stringMatching(/^agent.cordis.yml:2 uses .*a.mjs, which is outside the preset/),
    ]);
  });

  it('writes a declaration as the folder that it came from', async () => {
    const home = homeOn(DECLARATIVE_ERA, FILES);
    await home.run('migrate', { preset: 'mine', to: DECLARATIVE_ERA });
    const contents = contentsOf((await exported(home)).file);
    expect(contents['preset/agent.cordis.yml']).toBe(expand(ROWS.replace('text:', 'prefix:')));
    expect(contents['preset/preset.yml']).toBe(FILES[`${FOLDER}/preset.yml`]);
    expect(Object.keys(contents)).toContain('preset/skills/notes/SKILL.md');
  });

  it('spells out an alias whose anchor stays behind', async () => {
    const other = declaration('other', '- { name: x, config: &shared { limit: 1 } }\n');
    const home = homeOn(DECLARATIVE_ERA, { [PATCH]: other + declaration('mine', '- { name: y, config: *shared }\n') });
    const to = new TestHome();
    await to.run('importArchive', { file: (await exported(home)).file });
    expect(to.model.preset('mine').list.value).toEqual([{ name: 'y', config: { limit: 1 } }]);
  });

  it('writes a bundle whose plugin files and skills resolve once it is installed', async () => {
    const target = homeOn('0.2.2', {
      'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["~base", "~web-app", "dsh-preset-mine"] } } }',
    });
    const folder = target.path('profiles/web/node_modules/dsh-preset-mine');
    const home = new TestHome(FILES);
    expect(await home.run('exportBundle', { preset: 'mine', folder })).toMatchObject({ status: 'done', undecided: [] });
    const preset = target.model.preset('mine');
    expect([preset.name, preset.prompt.value, preset.isShipped]).toEqual(['笔记', 'Take notes.', true]);
    expect(preset.mount.instances[1].module.kind).toBe('file');
    expect(preset.mount.instances[2].config.customSkillDirs).toEqual([join(folder, 'preset/skills/')]);
    expect(home.read(PRESET)).toBe(expand(ROWS));
    expect((await home.run('exportBundle', { preset: 'mine', folder })).status).toBe('refused');
  });
});

describe('import', () => {
  it('first shows the files and the code that would run', async () => {
    const rows = `${ROWS}- name: '~mcp-client'\n  config: { command: npx, args: [server] }\n- { name: ./b.mjs, disabled: { __jsExpr: "spelt(\\n'out')" } }\n`;
    const home = new TestHome();
    const { file } = await exported(new TestHome({ ...FILES, [PRESET]: rows }));
    const { question } = await home.workspace.perform({ operation: { name: 'importArchive', args: { file } } });
    expect(question.message).toMatch(
      /holds:\n• mine.mjs\n[^]*图片 1.png[^]*run:\n• .\/mine.mjs\n• MCP: \[npx, server\]\n• .\/b.mjs\n• !!js process.*\n• !!js spelt\( 'out'\)$/,
    );
    expect(home.snapshot()).toEqual({});
  });

  it.each(['mine', 'standard', '../up', '笔记'])('refuses the id %s, and takes another', async (id) => {
    const home = new TestHome(FILES);
    const before = home.snapshot();
    const file = saved(zipOf([['manifest.json', MANIFEST.replace('mine', id)], LEAST[1]]));
    expect(await home.run('importArchive', { file })).toMatchObject({
      status: 'refused',
      message: expect.stringContaining('another id'),
    });
    expect(home.snapshot()).toEqual(before);
    expect(home.cli('import', file, '--id', 'theirs').status).toBe(0);
    expect(home.read('.agent-presets/theirs/agent.cordis.yml')).toBe('[]\n');
  });

  it.each([
    ['migrate', 'prefix:'],
    ['keep', 'text:'],
  ])('offers migration to the installed release: %s', async (answer, key) => {
    const home = homeOn(PTC_ERA);
    await home.run('importArchive', { file: (await exported(new TestHome(FILES))).file }, { migrate: answer });
    expect(home.read(PRESET)).toContain(key);
  });

  it('declares the preset where the release reads no folders', async () => {
    const home = homeOn(DECLARATIVE_ERA);
    await home.run('importArchive', { file: (await exported(new TestHome(FILES))).file });
    const preset = home.model.preset('mine');
    expect([preset.name, preset.prompt.value, skillsOf(preset)[0].name]).toEqual(['笔记', 'Take notes.', 'notes']);
    expect(Object.keys(home.snapshot()).map((name) => name.replace('profiles/web/', ''))).toEqual([
      'cordis.patch.yml',
      'presets/mine/mine.mjs',
      'presets/mine/package.json',
      'presets/mine/skills/notes/SKILL.md',
      'presets/mine/skills/notes/图片 1.png',
    ]);
    expect(home.findings()).toEqual([]);
  });

  it('leaves out credentials, and says so', async () => {
    const home = new TestHome();
    const more = ['.env', 'server/.env.local', '.env.example'].map((name) => [`preset/${name}`, 'A=1']);
    const { notes } = await home.run('importArchive', { file: saved(zipOf([...LEAST, ...more])) });
    expect(notes).toEqual(
      ['.env', 'server/.env.local'].map((name) => `${name} holds credentials, so it was not imported.`),
    );
    expect(Object.keys(home.snapshot())).toEqual([`${FOLDER}/.env.example`, PRESET]);
  });

  it('says when the archive comes from a later release', async () => {
    const file = saved(zipOf([['manifest.json', MANIFEST.replace('}', ',"sourceDshVersion":"0.2.2"}')], LEAST[1]]));
    expect((await new TestHome().run('importArchive', { file })).notes).toEqual([
      expect.stringContaining('made with DSH 0.2.2'),
    ]);
  });

  const inChinese = (entry) => (entry.header.flags = 0);
  it.each([
    ['folder entries', [['preset/', ''], ...LEAST, ['preset/中/文.md', 'x']]],
    ['a leading ./', [['./', ''], ...[...LEAST, ['preset/中/文.md', 'x']].map(([name, text]) => [`./${name}`, text])]],
    ['backslashes', [...LEAST, ['preset/中/文.md', 'x']].map(([name, text]) => [name.replaceAll('/', '\\'), text])],
    ['an enclosing folder', [...LEAST, ['preset/中/文.md', 'x']].map(([name, text]) => [`mine/${name}`, text])],
    ["Finder's extras", [...LEAST, ['preset/中/文.md', 'x'], ['__MACOSX/preset/._a', ''], ['preset/.DS_Store', '']]],
    ['a repository', [...LEAST, ['preset/中/文.md', 'x'], ['preset/.git/hooks/pre-commit', ''], ['README.md', '']]],
    ['a manifest with a byte order mark', [['manifest.json', `\uFEFF${MANIFEST}`], LEAST[1], ['preset/中/文.md', 'x']]],
    ['names in GBK', [...LEAST, [Buffer.from('preset/\xD6\xD0/\xCE\xC4.md', 'latin1'), 'x', inChinese]]],
  ])('reads an archive with %s', async (_what, entries) => {
    const home = new TestHome();
    await home.run('importArchive', { file: saved(zipOf(entries)) });
    expect(home.snapshot()).toEqual({ [PRESET]: '[]\n', [`${FOLDER}/中/文.md`]: 'x' });
  });

  const plus = (...entries) => zipOf([...LEAST, ...entries]);
  /** Overwrites the unpacked size of the entry that sorts last, in the central directory. */
  function declaring(size, bytes) {
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\u0001\u0002') + 24);
    return bytes;
  }
  it.each([
    ...['preset/../../up', 'preset\\..\\..\\up', '/etc/up', 'C:/up'].map((name) => [
      name,
      () => plus([name, 'x']),
      'leaves its folder',
    ]),
    ...['preset/a:b', 'preset/nul.txt', 'preset/a./b', `preset/${'a/'.repeat(50)}b`].map((name) => [
      name.slice(0, 20),
      () => plus([name, 'x']),
      'Not every system',
    ]),
    ['a link', () => plus(['preset/link', '../..', (entry) => (entry.attr = (0o120_777 << 16) >>> 0)]), 'a link'],
    ['names that differ in case', () => plus(['preset/Agent.cordis.yml', 'x']), 'two entries'],
    ['a file that is a folder too', () => plus(['preset/a', 'x'], ['preset/a/b', 'x']), 'two entries'],
    [
      'too many files',
      () => plus(...Array.from({ length: LIMITS.archiveEntries }, (_, index) => [`preset/${index}`, ''])),
      'at most',
    ],
    ['too many bytes', () => declaring(LIMITS.archiveBytes + 1, plus(['preset/z', 'x'])), 'at most'],
    [
      'more bytes than it declares',
      () => declaring(10, plus(['preset/z', Buffer.alloc(2 ** 20)])),
      'not a readable ZIP',
    ],
    [
      'bytes where it declares none',
      () => declaring(0, plus(['preset/z', Buffer.alloc(2 ** 20)])),
      'not a readable ZIP',
    ],
    ['half a download', () => plus().subarray(0, 100), 'not a readable ZIP'],
    ['an empty file', () => Buffer.alloc(0), 'not a readable ZIP'],
    ['no manifest', () => zipOf([LEAST[1]]), 'no manifest.json'],
    ['a later format', () => zipOf([['manifest.json', MANIFEST.replace('1', '2')], LEAST[1]]), 'format version 2'],
    ['no rows', () => zipOf([LEAST[0]]), 'no preset/agent.cordis.yml'],
    ['rows that do not parse', () => zipOf([LEAST[0], [LEAST[1][0], '- [']]), 'not a list of rows'],
  ])('refuses %s', async (_what, bytes, message) => {
    const home = new TestHome();
    expect(await home.run('importArchive', { file: saved(bytes()) })).toMatchObject({
      status: 'refused',
      message: expect.stringContaining(message),
    });
    expect(home.snapshot()).toEqual({});
  });

  it('never gives other contents for a damaged archive', async () => {
    const whole = readFileSync((await exported(new TestHome(FILES))).file);
    const contents = unpackArchive(whole).files.map(({ data }) => Buffer.from(data).toString('hex'));
    const property = fc.property(fc.nat(whole.length - 1), fc.nat(255), (offset, byte) => {
      try {
        const { files } = unpackArchive(whole.with(offset, byte));
        return files.every(({ data }) => contents.includes(Buffer.from(data).toString('hex')));
      } catch (error) {
        return error instanceof Refusal;
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 1500 });
  });
});
