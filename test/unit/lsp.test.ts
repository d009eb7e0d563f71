import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expand, PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';
import { CLI } from '../support/places';

const TYPO = "- id: a\n  name: '~tool-fss'\n";
const GOOD = "- id: a\n  name: '~tool-fs'\n";
const BAD_VALUE = "- name: '~tool-web'\n  config: { fetch: 1 }\n";

async function serve(files, options) {
  const home = new TestHome(files);
  const client = await LspClient.ours(home, options);
  onTestFinished(() => {
    client.stop();
    expect(client.messages).toEqual([]);
  });
  const rulesIn = (name) =>
    expect.poll(() => (client.diagnostics.get(uriOf(home.path(name))) ?? []).map(({ code }) => code), {
      timeout: 30_000,
    });
  return { home, client, rulesIn, preset: home.path(PRESET) };
}

test('files that are not open are checked, and follow the disk', async () => {
  const { home, rulesIn } = await serve({ [PRESET]: TYPO });
  await rulesIn(PRESET).toEqual(['module-not-found']);
  home.write(PRESET, BAD_VALUE);
  await rulesIn(PRESET).toEqual(['config-value']);
  home.write('.agent-presets/new/agent.cordis.yml', TYPO);
  await rulesIn('.agent-presets/new/agent.cordis.yml').toEqual(['module-not-found']);
  rmSync(home.path('.agent-presets/mine'), { recursive: true });
  await rulesIn(PRESET).toEqual([]);
});

test('a home that vanishes and comes back is followed', async () => {
  const { home, rulesIn } = await serve({ [PRESET]: TYPO });
  await rulesIn(PRESET).toEqual(['module-not-found']);
  renameSync(home.directory, `${home.directory}-away`);
  await rulesIn(PRESET).toEqual([]);
  home.write(PRESET, BAD_VALUE);
  await rulesIn(PRESET).toEqual(['config-value']);
  home.write(PRESET, TYPO);
  await rulesIn(PRESET).toEqual(['module-not-found']);
});

test('unsaved text in one layer re-checks another, until it is discarded', async () => {
  const { home, client, rulesIn } = await serve({
    [PATCH]: "- insert:\n    - { id: mine, name: '~tool-ask-user' }\n",
    'cordis.patch.yml': '- id: mine\n  disabled: true\n',
  });
  client.open(home.path(PATCH));
  client.replace(home.path(PATCH), 'mine', 'other');
  await rulesIn('cordis.patch.yml').toEqual(['patch-target']);
  client.close(home.path(PATCH));
  await rulesIn('cordis.patch.yml').toEqual([]);
});

test("a preset in its own repository is served, at a path with spaces and Chinese, and others' YAML is not", async () => {
  const { client } = await serve({});
  const folder = join(scratchFolder(), '我的 预设');
  mkdirSync(folder);
  const [ours, theirs] = ['agent.cordis.yml', 'compose.yml'].map((name) => join(folder, name));
  writeFileSync(ours, '[]');
  client.open(theirs, 'a: @b');
  client.open(ours, expand("- { id: '😀中', name: '~tool-fss' }"));
  const [{ range, codeDescription }] = await client.nextDiagnostics(ours);
  expect(range.start).toEqual({ line: 0, character: 21 });
  expect(codeDescription.href).toMatch(/docs\/rules\.md#module-not-found$/);
  expect(client.diagnostics.get(uriOf(theirs)) ?? []).toEqual([]);
  expect(await client.ask('hover', theirs, { position: range.start })).toBeNull();
});

test('a quick fix edits the text, and one that moves a folder goes through the writer', async () => {
  const MISNAMED = '.agent-presets/My_Preset/agent.cordis.yml';
  const { home, client, preset, rulesIn } = await serve({ [PRESET]: TYPO, [MISNAMED]: GOOD });
  const firstFix = async (path) => {
    client.open(path);
    const diagnostics = await client.nextDiagnostics(path);
    return (await client.ask('codeAction', path, { range: diagnostics[0].range, context: { diagnostics } }))[0];
  };
  client.apply((await firstFix(preset)).edit);
  expect(client.document(preset).getText()).toBe(expand(GOOD));
  await rulesIn(PRESET).toEqual([]);
  await client.request('workspace/executeCommand', (await firstFix(home.path(MISNAMED))).command);
  expect(home.read('.agent-presets/my-preset/agent.cordis.yml')).toBe(expand(GOOD));
});

test.each([
  ['is tidied', "-   id:   a  # why\n    disabled:  !!js a ?? 'b'\n", "- id: a # why\n  disabled: !!js a ?? 'b'\n"],
  ['keeps its line ends', '-   id: a\r\n', '- id: a\r\n'],
  ['is left alone while it is broken', '-   name: @a\n', '-   name: @a\n'],
])('formatted text %s', async (_title, before, after) => {
  const { client, preset } = await serve({ [PRESET]: before });
  client.open(preset);
  const edits = await client.ask('formatting', preset, { options: { tabSize: 2, insertSpaces: true } });
  client.apply({ changes: { [uriOf(preset)]: edits } });
  expect(client.document(preset).getText()).toBe(after);
});

test('anchors are renamed and selections grow, as in any YAML', async () => {
  const { client, preset } = await serve({ [PRESET]: '- config: &old { x: 1 }\n- config: *old\n' });
  client.open(preset);
  client.apply(await client.ask('rename', preset, { position: client.positionOf(preset, 'ld {'), newName: 'shared' }));
  expect(client.document(preset).getText()).toBe('- config: &shared { x: 1 }\n- config: *shared\n');
  const rename = (near, newName) =>
    client.ask('rename', preset, { position: client.positionOf(preset, near), newName });
  await expect(rename('hared {', 'a b')).rejects.toThrow(/^An anchor's name/);
  await expect(rename('onfig', 'a')).rejects.toThrow(/^Only an id or an anchor/);
  const [{ parent }] = await client.ask('selectionRange', preset, { positions: [client.positionOf(preset, '1 }')] });
  expect(client.document(preset).getText(parent.range)).toBe('x: 1');
});

test('a list that holds a folder is asked for again as the path grows', async () => {
  const { client, preset } = await serve({ [PRESET]: '- name: ./', '.agent-presets/mine/lib/a.mjs': '' });
  client.open(preset);
  const list = await client.ask('completion', preset, { position: { line: 0, character: 10 } });
  expect(list).toMatchObject({
    isIncomplete: true,
    items: expect.arrayContaining([expect.objectContaining({ label: './lib/' })]),
  });
});

test('hints are asked for again after a setting changes, and a client that refuses requests is still served', async () => {
  const { options } = new TestHome();
  const client = await new LspClient().start([CLI, 'lsp', '--stdio'], {
    initializationOptions: options,
    capabilities: {
      textDocument: { formatting: { dynamicRegistration: true } },
      workspace: { inlayHint: { refreshSupport: true } },
    },
  });
  onTestFinished(() => client.stop());
  const refused = [];
  client.connection.onRequest((method) => Promise.reject(new Error(String(refused.push(method)))));
  client.notify('workspace/didChangeConfiguration', { settings: { dsh: { platform: 'win32' } } });
  await expect
    .poll(() => refused, { timeout: 30_000 })
    .toEqual(['client/registerCapability', 'workspace/inlayHint/refresh']);
  await client.query('releases');
  expect(await client.query('status')).toMatchObject({ home: options.home });
});

test('settings change the release and silence rules', async () => {
  const { client, rulesIn } = await serve({ [PRESET]: "- name: '~persona'\n  config: { text: Hi }\n" });
  client.notify('workspace/didChangeConfiguration', { settings: { dsh: { target: '0.1.5' } } });
  await rulesIn(PRESET).toEqual(['outdated']);
  client.notify('workspace/didChangeConfiguration', {
    settings: { dsh: { ignoredRules: 'outdated', patches: 'extra.yml' } },
  });
  await rulesIn(PRESET).toEqual([]);
  expect((await client.query('status')).problems).toEqual([expect.stringContaining('extra.yml')]);
});

test('a change to a file with unsaved text is made in the editor', async () => {
  const { home, client, preset } = await serve({ [PRESET]: GOOD });
  client.open(preset, expand(`# unsaved\n${GOOD}`));
  const operation = { name: 'switchPresetRow', args: { preset: 'mine', row: 'a', on: false } };
  expect(await client.query('perform', { operation })).toMatchObject({ status: 'done', unsaved: [preset] });
  expect(client.document(preset).getText()).toBe(expand(`# unsaved\n${GOOD}  disabled: true\n`));
  expect(home.read(PRESET)).toBe(expand(GOOD));
});

test('nothing runs for an editor that has not said that the workspace is trusted', async () => {
  const { client } = await serve({ [PRESET]: GOOD });
  await expect(client.query('verify', { preset: 'mine' })).rejects.toThrow('trusted workspace');
});

test('"fix all" mends every problem that has one right answer', async () => {
  const { client, preset } = await serve({
    [PRESET]: "- name: '~tool-fs'\n  disabled: process.platform === 'win32'\n- name: @deepseek-ai/dsh-tool-web\n",
  });
  client.open(preset);
  const start = { line: 0, character: 0 };
  const actions = (...only) =>
    client.ask('codeAction', preset, {
      range: { start, end: { line: 3, character: 0 } },
      context: { diagnostics: [], only },
    });
  const kinds = async (...only) => [...new Set((await actions(...only)).map(({ kind }) => kind))];
  expect(await kinds('source.organizeImports', 'refactor')).toEqual([]);
  expect(await kinds('source', 'quickfix')).toEqual(['quickfix', 'source.fixAll.dsh']);
  expect((await actions())[0].diagnostics[0].code).toBe('yaml-syntax');
  const [{ edit }] = await actions('source.fixAll');
  client.apply(edit);
  expect(client.document(preset).getText()).toBe(
    expand("- name: '~tool-fs'\n  disabled: !!js process.platform === 'win32'\n- name: '~tool-web'\n"),
  );
});

test('the tree of a large home marks its last preset once that has been checked', async () => {
  const files = Array.from({ length: 30 }, (_, number) => [
    `.agent-presets/p${number + 10}/agent.cordis.yml`,
    BAD_VALUE,
  ]);
  const { client } = await serve(Object.fromEntries(files), { isOurClient: true });
  let tone;
  while (!tone) {
    const told = client.next('dsh/changed');
    tone = (await client.query('tree', { view: 'presets' })).at(-1).tone;
    if (tone) told.catch(() => undefined);
    else await told;
  }
  expect(tone).toBe('error');
});
