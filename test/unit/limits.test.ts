import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { expand, PRESET, TestHome } from '../support/home';
import { LspClient } from '../support/lsp';
import { CLI } from '../support/places';

const OTHER = '.agent-presets/other/agent.cordis.yml';
const text = (content) => (home) => home.write(PRESET, content);
const special = (make) => (home) => {
  mkdirSync(dirname(home.path(PRESET)));
  make(home.path(PRESET));
};
const bomb = Array.from(
  { length: 12 },
  (_, level) => `    l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]\n`,
).join('');

/** Runs `check` in a small heap, beside a preset with a mistake of its own. */
function check(prepare) {
  const home = new TestHome({ [OTHER]: "- name: '~tool-web'\n  config: { fetch: 1 }\n" });
  prepare(home);
  const args = [
    '--max-old-space-size=256',
    CLI,
    '--home',
    home.directory,
    '--target',
    '0.1.0-rc.8',
    'check',
    '--format',
    'json',
  ];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    timeout: 100_000,
    maxBuffer: 2 ** 28,
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  const found = JSON.parse(stdout);
  expect(found.filter(({ file }) => file === home.path(OTHER))).toMatchObject([{ rule: 'config-value' }]);
  return found.filter(({ file }) => file === home.path(PRESET));
}

test.each([
  ['too large', text(`# ${'x'.repeat(LIMITS.fileBytes)}\n[]`), /larger than/],
  ['with too many values', text(`- config: [${'1,'.repeat(LIMITS.nodes)}]`), /more than/],
  ['nested too deeply', text('['.repeat(50_000)), /nest|deep/],
  ['with an alias bomb', text(`- config:\n    l0: &l0 [x]\n${bomb}`), /aliases expanded/],
  ['with aliases of a long text', text(`- a: &a ${'x'.repeat(200_000)}\n  ? [${'*a,'.repeat(3000)}]`), /larger than/],
  ['with a cyclic alias', text('- &a { config: *a }'), /never ends/],
  ['in UTF-16', text(Buffer.from('\uFEFF- name: a\n', 'utf16le')), /UTF-16/],
  ...(process.platform === 'win32'
    ? []
    : [
        ['that is a link to itself', special((path) => symlinkSync(path, path)), /link|ELOOP/],
        ['that is a named pipe', special((path) => execFileSync('mkfifo', [path])), /not a regular file/],
      ]),
])('a file %s gets one clear error, and the others are still checked', (_title, prepare, message) => {
  expect(check(prepare)).toMatchObject([{ severity: 'error', message: expect.stringMatching(message) }]);
});

test('a folder that links to its own parent is walked once', () => {
  const found = check((home) => {
    home.write(PRESET, '- name: @a');
    symlinkSync(home.path('.agent-presets'), home.path('.agent-presets/mine/loop'), 'junction');
  });
  expect(found).toHaveLength(1);
});

test.each([
  ['too large', `# ${'x'.repeat(LIMITS.fileBytes)}\n[]`],
  ['an alias bomb', `- config:\n    l0: &l0 [x]\n${bomb}`],
  ['cyclic', '- &a { config: *a }'],
])('a server in a small heap goes on serving beside an open text that is %s', async (_title, content) => {
  const home = new TestHome({ [PRESET]: '[]', [OTHER]: '[]' });
  const args = ['--max-old-space-size=256', CLI, 'lsp', '--stdio'];
  const client = await new LspClient().start(args, { initializationOptions: home.options });
  onTestFinished(() => client.stop());
  client.open(home.path(PRESET), content);
  expect(await client.nextDiagnostics(home.path(PRESET))).toMatchObject([{ severity: 1 }]);
  for (const feature of ['hover', 'completion', 'documentSymbol'])
    await client.ask(feature, home.path(PRESET), { position: { line: 0, character: 8 } });
  client.open(home.path(OTHER), expand("- name: '~tool-fss'\n"));
  expect(await client.nextDiagnostics(home.path(OTHER))).toMatchObject([{ code: 'module-not-found' }]);
  expect(client.messages).toEqual([]);
});

test.each([
  ['long', '- { name: a, config: { b: 1 } }\n'.repeat(12_000)],
  ['dense', `- config: [${'a,'.repeat(125_000)}]`],
  ['full of aliases', `- &a { name: a }\n${'- *a\n'.repeat(LIMITS.genericYaml.aliases + 1)}`],
])('a server in a small heap refuses to format a text that is %s', async (_title, content) => {
  const home = new TestHome({ [PRESET]: content });
  const args = ['--max-old-space-size=256', CLI, 'lsp', '--stdio'];
  const client = await new LspClient().start(args, { initializationOptions: home.options });
  onTestFinished(() => client.stop());
  const [path, position] = [home.path(PRESET), { line: 0, character: 3 }];
  client.open(path);
  await expect(client.ask('formatting', path, { options: { tabSize: 2 } })).rejects.toThrow(/too large/);
  await expect(client.ask('rename', path, { position, newName: 'b' })).rejects.toThrow(/too large/);
  expect(await client.ask('selectionRange', path, { positions: [position] })).toBeNull();
});

test('thousands of skills in one folder are checked in a small heap', () => {
  const found = check((home) => {
    for (let number = 0; number < 4000; number++) {
      mkdirSync(home.path(`skills/s${number}`), { recursive: true });
      writeFileSync(home.path(`skills/s${number}/SKILL.md`), `---\nname: s${number}\ndescription: A.\n---\n`);
    }
  });
  expect(found).toEqual([]);
});

test.each([
  ['settings.yaml', ''],
  ['skills/a/SKILL.md', '---\n'],
])('the second parser of %s is spared a text that would fill a small heap', (name, fence) => {
  expect(check((home) => home.write(name, `${fence}a: 1\n${'#\n'.repeat(3_000_000)}${fence}`))).toEqual([]);
});

test('a file has no more syntax errors than the limit', () => {
  const found = check(text('- name: @a\n- id: b\n'.repeat(LIMITS.syntaxErrors * 2)));
  expect(found).toHaveLength(LIMITS.syntaxErrors);
});

const many = (count, make) => (folder) => {
  for (let number = 0; number <= count; number++) make(`${folder}/${number}`);
};

test.each([
  [
    'too deep',
    (folder) => mkdirSync(folder + '/a'.repeat(LIMITS.folderDepth + 1), { recursive: true }),
    /folders deep/,
  ],
  ['with too many folders', many(LIMITS.folders, (path) => mkdirSync(path)), /more than 20000 folders/],
])('a copy of a preset %s is refused', async (_title, fill, message) => {
  const home = new TestHome({ [PRESET]: '[]' });
  const assets = home.path('.agent-presets/mine/assets');
  mkdirSync(assets);
  fill(assets);
  expect((await home.run('createPreset', { from: 'mine', id: 'copy' })).message).toMatch(message);
  expect(Object.keys(home.snapshot())).toEqual([PRESET]);
});

test('a deletion of too many files is refused', async () => {
  const home = new TestHome({ [PRESET]: '[]' });
  many(LIMITS.changedFiles, (path) => writeFileSync(path, ''))(dirname(home.path(PRESET)));
  expect((await home.run('removePreset', { preset: 'mine' })).message).toMatch(/too many to undo/);
  expect(home.read(PRESET)).toBe('[]');
});

test('twenty thousand clashing rows are all reported', () => {
  expect(check(text("- { id: same, name: '~tool-ask-user' }\n".repeat(20_000)))).toHaveLength(19_999);
});
