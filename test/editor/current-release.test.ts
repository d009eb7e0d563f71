import { describe, expect, test } from 'vitest';
import { getFeatures } from '../../server/src/release/features';
import { isOlder } from '../../server/src/release/versions';
import { PATCH } from '../support/home';
import { DECLARING_INSTALLATIONS } from '../support/installations';
import { eventually, useEditor } from './support/editor';

const VERIFY_TIMEOUT = 120_000;
const installation = DECLARING_INSTALLATIONS.findLast(({ version }) => !isOlder(version, '0.3.0-rc.3'));

describe.runIf(installation)('on the last real DSH in DSH_INSTALLATIONS that has the chat preset', () => {
  const editor = useEditor({ installation: installation?.directory, hasExamples: false });
  const findProblem = (text) => editor.page.locator('.markers-panel .monaco-list-row', { hasText: text });

  test('a built-in preset is copied from the tree', async () => {
    await editor.page.getByRole('tab', { name: 'DSH' }).click();
    await editor.item('Chat mode').waitFor();
    await editor.screenshot('current-tree');
    await editor.menu('Chat mode', 'Duplicate');
    await editor.answer('Id of the new preset', 'mine');
    await eventually(() => editor.home.read(PATCH)).toContain('id: preset-mine');
    await eventually(() => editor.visibleText()).toContain('id: mine');
  });

  test('a mistake in it is reported, fails Verify on its row, and is fixed', async () => {
    const { page, home } = editor;
    const lines = home.read(PATCH).split('\n');
    const index = lines.findIndex((line) => line.includes('dsh-tool-web'));
    await editor.goTo(index + 1, lines[index].length);
    await page.keyboard.insertText('b');
    await editor.command('DSH: Verify with DSH');
    await editor.command('Problems: Focus on Problems View');
    await findProblem('never started').waitFor({ timeout: VERIFY_TIMEOUT });
    expect(await findProblem('never started').innerText()).toContain(`Ln ${index + 1},`);
    await findProblem('Did you mean').dblclick();
    // VS Code's own request for code actions, after the selection changes, cancels one that is in progress.
    await page.waitForTimeout(1500);
    await editor.command('Quick Fix...');
    await page.locator('.action-widget .monaco-list-row', { hasText: 'dsh-tool-web' }).first().waitFor();
    await editor.screenshot('current-quick-fix');
    await page.keyboard.press('Enter');
    await findProblem('Did you mean').waitFor({ state: 'detached' });
    await editor.command('File: Save');
  });

  test('the preview has the allowed tools, and Verify agrees', async () => {
    const { webview } = editor;
    await editor.command('View: Toggle Panel Visibility');
    await editor.command('DSH: Preview Preset');
    await webview.getByRole('tab', { name: 'Tools and skills' }).click();
    await eventually(() => webview.locator('body').innerText()).toMatch(/web_fetch/);
    await editor.screenshot('current-preview');
    await webview.getByRole('button', { name: 'Verify with DSH' }).click();
    await webview.getByText('DSH mounts this preset.').waitFor({ timeout: VERIFY_TIMEOUT });
    expect(await webview.locator('body').innerText()).toMatch(/web_search/);
    await editor.screenshot('current-verified');
  });

  test('the Code Mode preset shows the text that the model gets', async () => {
    await editor.menu(getFeatures(installation.version).presetAvailability ? 'Agent Mode' : 'PTC mode', 'Preview');
    await editor.webview.getByRole('tab', { name: 'Prompt' }).click();
    await expect
      .poll(() => editor.webview.locator('body').innerText(), { timeout: VERIFY_TIMEOUT })
      .toMatch(/tools:ptc-only[^]*`run_code`/);
    await editor.screenshot('current-code-mode');
  });
});
