import { expect, test } from 'vitest';
import { askDsh } from '../support/oracle';
import { eventually, useEditor } from './support/editor';

const WRITER = '.agent-presets/writer/agent.cordis.yml';
const REVIEWER = '.agent-presets/reviewer/agent.cordis.yml';
const editor = useEditor();

test('the tree lists the shipped presets and the user’s, and a row opens its line', async () => {
  await editor.showTree();
  for (const name of ['Standard mode', 'PTC mode', 'Minimal mode', 'Creator mode', 'Writer'])
    await editor.item(name).waitFor();
  expect(await editor.item('Standard mode').innerText()).toContain('default');
  expect(await editor.item('Mend me').innerText()).toContain('Every turn will fail');
  await editor.expand('Code reviewer');
  await editor.item('tool-web').click();
  await eventually(() => editor.page.locator('.statusbar').innerText()).toMatch(/DSH 0\.1\.0-rc\.8 · web[^]*Ln 19,/);
  await editor.screenshot('tree');
});

test('a wrong type gets a squiggle on its value, and hover gives the type', async () => {
  const { page } = editor;
  await editor.open(REVIEWER);
  await editor.goTo(22, 99);
  await page.keyboard.type('ms');
  const left = async (locator) => (await locator.boundingBox())?.x ?? NaN;
  const [squiggle, value] = [page.locator('.squiggly-error'), page.locator('.view-line').getByText('30000ms')];
  await eventually(async () => Math.abs((await left(squiggle)) - (await left(value)))).toBeLessThan(3);
  await page.locator('.view-line').getByText('searchTimeoutMs', { exact: true }).hover();
  await eventually(() => page.locator('.monaco-hover:visible').allInnerTexts()).toContainEqual(
    expect.stringContaining('number'),
  );
  await editor.screenshot('squiggle-and-hover');
  await editor.command('File: Revert File');
});

test('accepting a completion gives a row that DSH mounts', async () => {
  const { page, home } = editor;
  await editor.open(WRITER);
  await page.keyboard.press('Control+End');
  await page.keyboard.type('- name: tool-todo', { delay: 50 });
  await page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: 'tool-todo' }).waitFor();
  await editor.screenshot('completion');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Control+s');
  await eventually(() => home.read(WRITER)).toMatch(
    /- name: '@deepseek-ai\/dsh-tool-todo'\n {2}config:\n {4}allowParallelInProgress: true/,
  );
  expect((await askDsh(home.directory, ['writer'])).presets).toEqual([
    expect.not.objectContaining({ failure: expect.anything() }),
  ]);
});

test('Enter indents, comments toggle, and a snippet gives a group', async () => {
  const { page, home } = editor;
  await editor.open(WRITER);
  await page.keyboard.press('Control+a');
  for (const line of ['- id: a', 'config:', 'key: 1']) {
    await page.keyboard.type(line);
    // VS Code applies indentation rules only to lines that it has had time to colour.
    await page.waitForTimeout(1000);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Enter');
  }
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Control+/');
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.type('- grou', { delay: 50 });
  await page
    .locator('.suggest-widget.visible .monaco-list-row', { hasText: 'isolates a service' })
    .or(page.locator('.suggest-widget.visible .monaco-list-row:has(.codicon-symbol-snippet)'))
    .first()
    .click();
  await page.keyboard.press('Control+s');
  await eventually(() => home.read(WRITER)).toContain(
    '- id: a\n  config:\n    # key: 1\n- id: group\n  name: cordis:group\n  group: true\n  isolate:\n    service: true\n  config:\n    - id: id\n',
  );
});

test('Problems covers a file that is not open, and a quick fix mends it', async () => {
  const { page, home } = editor;
  await editor.command('Problems: Focus on Problems View');
  await page.locator('.markers-panel .monaco-list-row', { hasText: 'tool-fss' }).dblclick();
  await page.locator('.codelens-decoration', { hasText: 'Verify with DSH' }).waitFor();
  await page.keyboard.press('Control+.');
  await page.locator('.action-widget .monaco-list-row', { hasText: 'dsh-tool-fs' }).first().waitFor();
  await editor.screenshot('quick-fix');
  await page.keyboard.press('Enter');
  await eventually(() => editor.visibleText()).toContain("dsh-tool-fs'");
  // VS Code looks for code actions by itself a moment after diagnostics change, which cancels a search under way.
  await page.locator('.markers-panel .monaco-list-row', { hasText: 'tool-fss' }).waitFor({ state: 'detached' });
  await page.waitForTimeout(1500);
  await editor.command('Fix All');
  await eventually(() => editor.visibleText()).toContain('{{model}}');
  await page.keyboard.press('Control+s');
  await eventually(() => home.read('.agent-presets/mend-me/agent.cordis.yml')).toContain('!!js process.platform');
  expect(home.cli('verify', 'mend-me')).toMatchObject({ status: 0 });
});

test('a patch that a bundle names gets our language, with its !!js coloured as JavaScript', async () => {
  const { page, home } = editor;
  home.write('bundle/package.json', JSON.stringify({ name: 'b', dsh: { bundle: { patch: './rows.yml' } } }));
  home.write('bundle/rows.yml', "- insert:\n    - { id: a, disabled: !!js process.env.A, name: '~tool-fs' }\n");
  await editor.open('bundle/rows.yml');
  await eventually(() => page.locator('.statusbar').innerText()).toContain('DSH Cordis YAML');
  await editor.goTo(2, 33);
  await editor.command('Developer: Inspect Editor Tokens');
  await eventually(() => page.locator('.token-inspect-widget').innerText()).toContain(
    'meta.embedded.inline.javascript',
  );
  await editor.goTo(2, 48);
  await eventually(() => page.locator('.token-inspect-widget').innerText()).toContain('entity.name.tag.yaml');
  await page.keyboard.press('Escape');
});
