import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openWorkbench } from './editor/workbench';
import { ROOT } from './tools/cache';
import { provideLocked } from './tools/dsh';
import { VSIX } from './tools/vsix';

// Takes the README's picture in a real editor.

// Paths show in the picture, so they are kept short and the same for everyone.
const scratch = join(tmpdir(), 'dsh-demo');
const [home, folder, installation] = ['.dsh', 'project', 'dsh'].map((name) => join(scratch, name)) as [
  string,
  string,
  string,
];
mkdirSync(scratch);
mkdirSync(folder);
cpSync(join(ROOT, 'examples/home'), home, { recursive: true });
cpSync(provideLocked('dsh'), installation, { recursive: true });
const env = { DSH_HOME: home, DSH_INSTALL_DIR: installation, DSH_NODE_EXECUTABLE: process.execPath };
const settings = {
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'workbench.colorTheme': 'Default Dark Modern',
};
const { page, close } = await openWorkbench({ scratch, folder, vsix: VSIX, settings, env });
try {
  page.setDefaultTimeout(90_000);
  await page.getByRole('tab', { name: 'DSH' }).click();
  await page.getByRole('treeitem').first().waitFor();
  await page.locator('.statusbar .codicon-hubot').waitFor();
  await page.getByRole('treeitem').filter({ hasText: 'Code reviewer' }).click();
  await page.keyboard.press('ArrowRight');
  await page.locator('.editor-actions').getByRole('button', { name: 'Preview Preset' }).click();
  await page
    .frameLocator('iframe.webview.ready')
    .frameLocator('#active-frame')
    .getByText('You review code in')
    .first()
    .waitFor();
  await page.locator('.view-line').getByText('searchTimeoutMs', { exact: true }).click();
  await page.keyboard.press('End');
  await page.keyboard.type('ms');
  await page.locator('.squiggly-error').waitFor();
  await page.waitForTimeout(2000);
  await page.screenshot({ path: join(ROOT, 'media/screenshot.png') });
} finally {
  await close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
