import { expect, test } from 'vitest';
import { eventually, useEditor } from './support/editor';

const TEAM = '.agent-presets/team/agent.cordis.yml';
const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';
const KEY = `sk-${'a1'.repeat(12)}`;

const editor = useEditor({
  files: {
    '.agent-presets/team/preset.yml': 'name: <i>Team</i> lead\n',
    [TEAM]: `- id: persona
  name: '~persona'
  config:
    text: |-
      You lead a team on {{model}}.
      ${MARKUP} ${KEY}
- id: bash
  name: '~tool-bash'
  disabled: !!js process.platform === 'win32'
- id: pwsh
  name: '~tool-pwsh'
  disabled: !!js process.platform !== 'win32'
- { id: files, name: '~tool-fs' }
- { id: web, name: '~tool-web' }
- { id: jobs, name: '~tool-jobs' }
- { id: goals, name: '~tool-goal' }
- id: delegation
  name: cordis:group
  isolate: { workflowEngine: true }
  config:
    - { id: engine, name: '~workflow-worker-thread' }
    - { id: workflow, name: '~tool-workflow' }
    - id: critic
      name: '~tool-subagent'
      config: { provider: spawn, toolName: critic, persona: Find faults., toolFilter: { allow: [read] } }
- { id: skills, name: '~skill-filesystem' }
- { id: skill, name: '~tool-skill' }
`,
    'skills/tidy.md': '---\nname: tidy\ndescription: Leave the code tidier than it was.\n---\n',
  },
});

const item = (name) => editor.webview.getByRole('listitem', { name, exact: true });
const button = (name) => editor.webview.getByRole('button', { name, exact: true });
const tab = (name) => editor.webview.getByRole('tab', { name });
const persona = () => item('deployment:persona').innerText();
const inPage = (script, value) => editor.webview.locator('html').evaluate(script, value);
const statusBar = () => editor.page.locator('.statusbar').innerText();

async function typeAt(line, text) {
  await editor.command('View: Focus First Editor Group');
  await editor.goTo(line, 999);
  await editor.page.keyboard.insertText(text);
}

test('opens from the editor title, with markup as text and secrets masked', async () => {
  await editor.open(TEAM);
  await editor.page.getByRole('button', { name: 'Preview Preset' }).click();
  await eventually(persona).toContain(`You lead a team on deepseek-v4-flash.\n${MARKUP} ••••••`);
  expect(await editor.webview.locator('h1').innerText()).toBe('<i>Team</i> lead team');
  expect(await editor.webview.locator('img, b, i').count()).toBe(0);
  expect(await editor.webview.locator('.tokens').innerText()).toMatch(/^≈[\d,]+ tokens an estimate/);
  expect(await item('app:web-surface').innerText()).toContain('Unknown until DSH runs.');
});

test('follows unsaved text, and keeps its scroll position while the page is shorter', async () => {
  await inPage(() => scrollTo(0, 300));
  await typeAt(5, ' Be {{brief}}.');
  await eventually(persona).toContain('Every turn will fail.');
  await editor.command('File: Revert File');
  await eventually(persona).not.toContain('brief');
  expect(await inPage(() => scrollY)).toBe(300);

  await editor.page.keyboard.press('Control+a');
  await editor.page.keyboard.insertText('- id: half');
  await item('tool:read').waitFor({ state: 'detached' });
  await editor.command('File: Revert File');
  await item('tool:read').waitFor();
  expect(await inPage(() => scrollY)).toBe(300);
});

test('a click goes to the line, in the editor beside it', async () => {
  await item('tool:web_search').locator('.text').click();
  await eventually(statusBar).toContain('Ln 14,');
  expect(await editor.page.locator('.editor-group-container').count()).toBe(2);
});

test('fills in a sample value, and copies the prompt', async () => {
  await editor.webview.getByText('Sample values').click();
  await editor.webview.getByLabel('{{model}}').fill('');
  await editor.page.keyboard.type('tiny-1');
  await eventually(persona).toContain('on tiny-1.');
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await button('Copy as text').click();
  await eventually(() => editor.page.evaluate(() => navigator.clipboard.readText())).toContain(
    '\n\nYou lead a team on tiny-1.',
  );
});

test('switches the platform and the release', async () => {
  await editor.webview.getByLabel('Platform').selectOption('Windows');
  await item('tool:pwsh').waitFor();
  expect(await item('tool:bash').count()).toBe(0);
  await editor.webview.getByLabel('DSH release').selectOption('DSH 0.1.2-rc.1');
  await eventually(() => item('tool:pwsh').innerText()).toContain('order 1010');
  await editor.webview.getByLabel('DSH release').selectOption('DSH 0.1.0-rc.8');
  await editor.webview.getByLabel('Platform').selectOption('Linux');
  await item('tool:bash').waitFor();
});

test('works by keyboard', async () => {
  const { keyboard } = editor.page;
  await tab('Prompt').focus();
  await keyboard.press('ArrowRight');
  await eventually(() => item('Subagent critic').innerText()).toMatch(/Find faults\.\s+Tools\s+read$/);
  await item('tidy').waitFor();
  await keyboard.press('ArrowRight');
  await eventually(() => item('delegation').innerText()).toMatch(/isolates workflowEngine[^]*provides[^]*uses/);
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await eventually(statusBar).toContain('Ln 21,');
});

test('marks a need that nothing meets', async () => {
  await typeAt(27, `\n- { id: lost, name: '@deepseek-ai/dsh-tool-ralph' }`);
  await eventually(() => item('lost').innerText()).toContain('needs workflowEngine, which nothing here provides');
  await editor.screenshot('preview-unmet-need');
  await editor.command('File: Revert File');
  await item('lost').waitFor({ state: 'detached' });
});

test('shows the exact result of Verify until the next edit', async () => {
  await tab('Prompt').click();
  await button('Verify with DSH').click();
  await editor.webview.getByText('DSH mounts this preset.').waitFor({ timeout: 120_000 });
  expect(await item('app:web-surface').innerText()).toContain('127.0.0.1');
  await tab('Tools and skills').click();
  await item('read').locator('summary').click();
  await item('read').getByText('"file_path"').waitFor();
  await editor.screenshot('preview-exact');
  await typeAt(5, ' Hurry.');
  await editor.webview.getByText('DSH mounts this preset.').waitFor({ state: 'detached' });
  await editor.command('File: Revert File');
});

test.each([
  ['Light Modern', 'vscode-light', 1400],
  ['Dark Modern', 'vscode-dark', 1400],
  ['Dark High Contrast', 'vscode-high-contrast', 860],
])('fits its pane in %s', async (theme, kind, width) => {
  await editor.setTheme(theme);
  await editor.webview.locator(`body.${kind}`).waitFor();
  await editor.page.setViewportSize({ width, height: 900 });
  for (const name of ['Prompt', 'Tools', 'Services']) {
    await tab(name).click();
    await inPage(() => scrollTo(0, 0));
    expect(await inPage((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    await editor.screenshot(`preview-${kind}-${name.toLowerCase()}`);
  }
});

test('comes back with its choices when the window is reloaded', async () => {
  await editor.command('File: Save All');
  await editor.webview.getByLabel('Platform').selectOption('win32');
  await eventually(() => editor.webview.locator('main').textContent()).toContain('pwsh');
  await editor.reload();
  await eventually(() => editor.webview.locator('h1').innerText()).toBe('<i>Team</i> lead team');
  expect(await editor.webview.getByLabel('Platform').inputValue()).toBe('win32');
});

test('follows the editor to another preset, and compares it', async () => {
  await editor.command('View: Focus First Editor Group');
  await editor.open('.agent-presets/writer/agent.cordis.yml');
  await eventually(() => editor.webview.locator('h1').innerText()).toBe('Writer writer');
  await button('Compare…').click();
  await editor.prompt('Compare "writer" with');
  await editor.pick('Minimal mode');
  await editor.page.locator('.monaco-diff-editor').waitFor();
});
