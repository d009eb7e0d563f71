import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, useEditor } from './support/editor';

const editor = useEditor({ settings: { 'dsh.target': '0.1.6', 'dsh.patches': ['~/extra.yml'] } });
const statusBar = () => editor.page.locator('.statusbar').innerText();

test('a patch in the settings may start with ~', async () => {
  writeFileSync(join(editor.scratch, 'extra.yml'), '[]\n');
  await editor.showTree();
  await eventually(() => editor.page.locator('.sidebar').innerText()).toContain('extra.yml');
  expect(await editor.page.locator('.sidebar').innerText()).not.toContain('There is no file');
});

test('checking against the installed release outranks the one in the settings', async () => {
  await editor.command('DSH: Check Against');
  await editor.prompt('Check against');
  await eventually(statusBar).toContain('DSH 0.1.6-alpha.2 ·');
  await editor.pick('0.1.0-rc.8');
  await eventually(statusBar).toContain('DSH 0.1.0-rc.8 ·');
  await editor.toast('Stop checking').getByRole('button', { name: 'Stop checking' }).click();
  await eventually(statusBar).toContain('DSH 0.1.6-alpha.2 ·');
});
