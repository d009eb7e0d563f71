import { once } from 'node:events';
import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from 'vscode-languageserver/node';
import { code, codeBlock, markup, paragraphs, plain } from '../../server/src/features/language/markdown';
import { Context } from '../../server/src/lsp/context';
import { editsBetween } from '../../server/src/lsp/edits';
import { SourceFile } from '../../server/src/yaml/source-file';
import { expand, PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';
import { CLI } from '../support/places';

const TYPO = "- name: '~tool-fss'\n";
const GROUP = "- id: outer\n  name: cordis:group\n  config:\n    - id: web\n      name: '~tool-web'\n";
const at = (line, character) => ({ line, character });
const LINE_ONE = { range: { start: at(0, 0), end: at(1, 0) }, context: { diagnostics: [] } };

async function serve(files, setting) {
  const home = new TestHome(files);
  const client = await LspClient.ours(home, {}, setting);
  onTestFinished(() => client.stop());
  return { home, client, preset: home.path(PRESET) };
}

describe('a client that claims no ability', () => {
  const capabilities = {};

  test('is offered no options that it would not understand', async () => {
    const [{ client: bare }, { client: able }] = [await serve({}, { capabilities }), await serve({})];
    expect(bare.offered).toMatchObject({ renameProvider: true, codeActionProvider: true });
    expect(able.offered).toMatchObject({
      renameProvider: { prepareProvider: true },
      codeActionProvider: { codeActionKinds: ['quickfix', 'source.fixAll.dsh'] },
    });
  });

  test('gets plain text, a flat outline and the first kinds', async () => {
    const { home, client, preset } = await serve({ [PRESET]: GROUP, 'settings.yaml': 'a: 1\n' }, { capabilities });
    expect((await client.ask('hover', preset, { position: at(4, 20) })).contents).toEqual({
      kind: 'plaintext',
      value: expect.stringMatching(/^@deepseek-ai\/dsh-tool-web\n[^`*]*Tools: web_[^`*]*$/),
    });
    const items = await client.ask('completion', preset, { position: at(4, 20) });
    expect(new Set(items.flatMap(({ documentation }) => documentation?.kind ?? []))).toEqual(new Set(['plaintext']));
    expect(items.filter(({ kind }) => kind > 18)).toEqual([]);
    expect(await client.ask('documentSymbol', preset)).toMatchObject([
      { name: 'outer', location: { uri: uriOf(preset) } },
      { name: 'web', containerName: 'outer', location: { range: { start: at(3, 6) } } },
    ]);
    expect(await client.ask('documentSymbol', home.path('settings.yaml'))).toMatchObject([{ name: 'a', kind: 7 }]);
  });

  test('gets its fixes as commands, if it can apply edits', async () => {
    const { client, preset } = await serve({ [PRESET]: TYPO }, { capabilities: { workspace: { applyEdit: true } } });
    const [command] = await client.ask('codeAction', preset, LINE_ONE);
    expect(client.offered.executeCommandProvider.commands).toContain(command.command);
    await client.request('workspace/executeCommand', command);
    expect(client.document(preset).getText()).toBe(expand("- name: '~tool-fs'\n"));
    const unable = await serve({ [PRESET]: TYPO }, { capabilities });
    expect(await unable.client.ask('codeAction', unable.preset, LINE_ONE)).toEqual([]);
  });
});

test('plain text keeps the marks that are part of a name or of code', () => {
  const text = paragraphs(`**${plain('a*b_[c]\\')}**`, code('`x` ** \\*'), codeBlock('yaml', 'a: ```**\n\nb: `c`'));
  expect(markup(text, false).value).toBe('a*b_[c]\\\n\n`x` ** \\*\n\na: ```**\n\nb: `c`');
});

test.each([
  ['indents them', undefined, 'config:\n  '],
  ['takes them as they are', 1, 'config:\n        '],
])("a snippet's lines suit a client that %s", async (_title, insertTextMode, text) => {
  const completion = { completionItem: { snippetSupport: true }, insertTextMode };
  const capabilities = { textDocument: { completion } };
  const { client, preset } = await serve({ [PRESET]: `${GROUP}      ` }, { capabilities });
  const items = await client.ask('completion', preset, { position: at(5, 6) });
  expect(items.find(({ label }) => label === 'config').textEdit.newText).toBe(text);
});

test('the empty kind asks for every action', async () => {
  const { client, preset } = await serve({ [PRESET]: '- name: @a\n' });
  const actions = await client.ask('codeAction', preset, { ...LINE_ONE, context: { diagnostics: [], only: [''] } });
  expect([...new Set(actions.map(({ kind }) => kind))]).toEqual(['quickfix', 'source.fixAll.dsh']);
});

test('an editor that escapes a URI in its own way is left with the problems of a file that it opens', async () => {
  const home = new TestHome({ [`x+y/${PRESET}`]: TYPO });
  const path = home.path(`x+y/${PRESET}`);
  const client = await LspClient.ours(home, { home: home.path('x+y') });
  onTestFinished(() => client.stop());
  const { uri: ours } = await client.next('textDocument/publishDiagnostics');
  expect(ours).not.toBe(uriOf(path));
  const sent = [];
  client.open(path);
  await client.next(
    'textDocument/publishDiagnostics',
    ({ uri, diagnostics }) => sent.push([uri, diagnostics.length > 0]) > 1,
  );
  expect(sent).toEqual([
    [ours, false],
    [uriOf(path), true],
  ]);
});

describe('edits', () => {
  test('a rename has one for each place, with the version of an open text', async () => {
    const { home, client } = await serve(
      {
        [PATCH]: "- insert:\n    - { id: mine, name: '~tool-ask-user' }\n# Between.\n- id: mine\n  disabled: true\n",
        'cordis.patch.yml': '- id: mine\n  disabled: false\n',
      },
      { capabilities: { workspace: { workspaceEdit: { documentChanges: true } } } },
    );
    client.open(home.path(PATCH));
    const edit = (line, start) => ({ range: { start: at(line, start), end: at(line, start + 4) }, newText: 'ours' });
    expect(await client.ask('rename', home.path(PATCH), { position: at(1, 13), newName: 'ours' })).toEqual({
      documentChanges: [
        { textDocument: { uri: uriOf(home.path(PATCH)), version: 1 }, edits: [edit(1, 12), edit(3, 6)] },
        { textDocument: { uri: uriOf(home.path('cordis.patch.yml')), version: null }, edits: [edit(0, 6)] },
      ],
    });
  });

  test('turn any text into any other', async () => {
    const texts = fc.array(fc.constantFrom('a', 'b', '😀', '😁', '\n', '\r\n', '\r'), { maxLength: 20 });
    await fc.assert(
      fc.property(texts, texts, (before, after) => {
        const edits = editsBetween(new SourceFile('a.yml', before.join('')), after.join(''));
        expect(TextDocument.applyEdits(TextDocument.create('', '', 0, before.join('')), edits)).toBe(after.join(''));
        expect(edits.filter(({ newText }) => !newText.isWellFormed())).toEqual([]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test('are not sent for a text that changed while the writer waited', async () => {
    const { home, client } = await serve({
      [PRESET]: '[]',
      [PATCH]: '[]',
      'settings.yaml': 'agent-presets:\n  default: mine\n',
      'cordis.patch.yml': '- id: agent-presets\n  config:\n    default: mine\n',
      'settings.yaml.lock': `${process.pid}\n`,
    });
    const patch = home.path('cordis.patch.yml');
    client.open(patch, `# One.\n${home.read('cordis.patch.yml')}`);
    const before = home.snapshot();
    const operation = { name: 'removePreset', args: { preset: 'mine' } };
    const { question } = await client.query('perform', { operation, dryRun: true });
    const answers = question && { [question.id]: question.choices[0].answer };
    const result = client.query('perform', { operation, answers });
    await expect.poll(() => home.read('.preset-ide/lock'), { timeout: 30_000, interval: 5 }).toBeDefined();
    client.replace(patch, '# One.\n', '# One.\n# Two.\n');
    // An answer shows that the edit has arrived. Diagnostics might still be those of the opening.
    await client.ask('documentSymbol', patch);
    const typed = client.document(patch).getText();
    rmSync(home.path('settings.yaml.lock'));
    expect(await result).toMatchObject({ status: 'refused', message: expect.stringContaining('changed meanwhile') });
    expect(client.document(patch).getText()).toBe(typed);
    expect(home.snapshot()).toEqual({ ...before, 'settings.yaml.lock': undefined });
  });
});

describe.each([
  ['as on disk', (text) => `\uFEFF${text}`],
  ['that is not saved', () => '[]'],
])('a byte order mark in an open text %s', (_title, stored) => {
  async function opened(text) {
    const served = await serve({ [PRESET]: stored(text) });
    served.client.open(served.preset, `\uFEFF${expand(text)}`);
    return served;
  }

  test('counts in the positions of problems, fixes and hovers', async () => {
    const { client, preset } = await opened(TYPO);
    const [{ range }] = await client.nextDiagnostics(preset, ([first]) => first?.range.start.character !== 8);
    expect(client.document(preset).getText(range)).toBe(expand("'~tool-fss'"));
    expect((await client.ask('hover', preset, { position: at(0, 3) })).range).toEqual({
      start: at(0, 3),
      end: at(0, 7),
    });
    client.apply((await client.ask('codeAction', preset, LINE_ONE))[0].edit);
    expect(client.document(preset).getText()).toBe(`\uFEFF${expand("- name: '~tool-fs'\n")}`);
  });

  test('counts in renaming an anchor and in formatting', async () => {
    const { client, preset } = await opened('-   config: &old { x: 1 }\n-   config: *old\n');
    client.apply(await client.ask('rename', preset, { position: at(0, 15), newName: 'new' }));
    const edits = await client.ask('formatting', preset, { options: { tabSize: 2, insertSpaces: true } });
    client.apply({ changes: { [uriOf(preset)]: edits } });
    expect(client.document(preset).getText()).toBe('\uFEFF- config: &new { x: 1 }\n- config: *new\n');
  });
});

test("sessions are taken to work in the editor's first folder, as folders come and go", async () => {
  const [first, second] = [scratchFolder(), scratchFolder()].map((name) => ({ name, uri: uriOf(name) }));
  const { client } = await serve(
    { [PRESET]: "- name: '~persona'\n  config: { text: 'In {{cwd}}.' }\n" },
    { workspaceFolders: [first], capabilities: { workspace: { workspaceFolders: true } } },
  );
  const textAfter = async (added, removed) => {
    client.notify('workspace/didChangeWorkspaceFolders', { event: { added, removed } });
    return (await client.query('preview', { preset: 'mine' })).text;
  };
  expect(await textAfter([second], [])).toContain(`In ${first.name}.`);
  expect(await textAfter([], [first])).toContain(`In ${second.name}.`);
});

describe('the life of a connection', () => {
  const codeOf = (request) =>
    request.then(
      () => 'answered',
      ({ code }) => code,
    );

  test('nothing is served before "initialize" or after "shutdown"', async () => {
    const home = new TestHome({ [PRESET]: '[]' });
    const client = new LspClient().spawn([CLI, 'lsp', '--stdio']);
    onTestFinished(() => client.stop());
    const hover = () => codeOf(client.ask('hover', home.path(PRESET), { position: at(0, 0) }));
    expect(await hover()).toBe(ErrorCodes.ServerNotInitialized);
    await client.initialize({ initializationOptions: home.options });
    expect(await hover()).toBe('answered');
    expect(await codeOf(client.initialize())).toBe(ErrorCodes.InvalidRequest);
    expect(await client.request('shutdown')).toBeNull();
    client.open(home.path(PRESET), expand(TYPO));
    const operation = { name: 'removePreset', args: { preset: 'mine' } };
    expect(await codeOf(client.query('perform', { operation }))).toBe(ErrorCodes.InvalidRequest);
    expect([await hover(), client.diagnostics.size]).toEqual([ErrorCodes.InvalidRequest, 0]);
    client.notify('exit');
    expect(await once(client.process, 'exit')).toEqual([0, null]);
  });

  test('an exit without a shutdown has status 1', async () => {
    const { client } = await serve({});
    client.notify('exit');
    expect(await once(client.process, 'exit')).toEqual([1, null]);
  });

  test('a request that is cancelled before its turn is not begun, and one that then fails says why', async () => {
    const context = Object.assign(new Context(), { phase: 'running' });
    const source = new CancellationTokenSource();
    const handle = vi.fn(() => {
      source.cancel();
      throw new Error('Aborted.');
    });
    const ask = () => codeOf(context.serving(handle)({}, source.token));
    expect([await ask(), await ask()]).toEqual([LSPErrorCodes.RequestCancelled, LSPErrorCodes.RequestCancelled]);
    expect(handle).toHaveBeenCalledOnce();
  });

  test('an unknown command or query is a mistake in the parameters', async () => {
    const { client } = await serve({});
    expect(await codeOf(client.request('workspace/executeCommand', { command: 'x' }))).toBe(ErrorCodes.InvalidParams);
    expect(await codeOf(client.query('toString'))).toBe(ErrorCodes.InvalidParams);
  });
});

test('an editor that keeps its text when the file changes on disk gets ranges and edits for that text', async () => {
  const other = '.agent-presets/other/agent.cordis.yml';
  const { home, client, preset } = await serve({ [PRESET]: TYPO, [other]: '[]' });
  client.open(preset);
  await client.nextDiagnostics(preset);
  await client.query('presets');
  home.write(PRESET, `# One\n# Two\n${TYPO}`);
  home.write(other, TYPO);
  await client.nextDiagnostics(home.path(other));
  const [fix] = await client.ask('codeAction', preset, LINE_ONE);
  client.apply(fix.edit);
  expect(client.document(preset).getText()).toBe(expand("- name: '~tool-fs'\n"));
});
