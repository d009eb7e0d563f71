import { expect, test } from 'vitest';
import { eventually, useEditor } from './support/editor';

// Restricted Mode, on a machine with no DSH and no home.
const editor = useEditor({
  hasDsh: false,
  hasExamples: false,
  asksForTrust: true,
  settings: { 'security.workspace.trust.startupPrompt': 'never' },
});

test('the empty view says what to do, and a first preset can be made and checked', async () => {
  const { page, home } = editor;
  await page.getByRole('tab', { name: 'DSH' }).click();
  await page.getByText('No DSH was found, and this home has no presets').waitFor();
  await editor.screenshot('empty');
  await page.locator('.welcome-view').getByRole('button', { name: 'New Preset' }).click();
  await editor.prompt('Start from');
  await editor.pick('An empty preset');
  await editor.answer('Id of the new preset', 'first');
  await editor.item('first').waitFor();
  await page.getByText('judged by the bundled catalog').waitFor();
  expect(home.read('profiles/web/cordis.patch.yml')).toContain('id: first');
  await page.locator('.editor-group-container.active .view-line').first().click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('- id: @');
  await page.locator('.squiggly-error').first().waitFor();
  await page.keyboard.press('Escape');
  await editor.screenshot('no-dsh');
});

test('commands that run code are not offered', async () => {
  const { page } = editor;
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill('>DSH: R');
  await eventually(() => page.locator('.quick-input-list').innerText()).toContain('Restart Language Server');
  expect(await page.locator('.quick-input-list').innerText()).not.toContain('Run DSH');
  await page.keyboard.press('Escape');
  expect(await page.locator('.statusbar').innerText()).toContain('Restricted Mode');
});

test('nor, in a trusted workspace, are those that need a DSH', async () => {
  const { page } = editor;
  await editor.command('Workspaces: Manage Workspace Trust');
  await page
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();
  await eventually(() => page.locator('.statusbar').innerText()).not.toContain('Restricted Mode');
  await eventually(() => editor.commandsFor('DSH: Preview')).toContain('Preview Preset');
  for (const title of ['Run DSH', 'Verify with DSH', 'Materialize'])
    expect(await editor.commandsFor(`DSH: ${title}`)).not.toContain(title);
});

test('the walkthrough opens', async () => {
  await editor.command('Welcome: Open Walkthrough');
  await editor.page.getByPlaceholder(/walkthrough/i).waitFor();
  await editor.pick('Get Started with DSH Presets');
  await editor.page.getByText('See what the model gets').click();
  await eventually(() =>
    editor.page.getByAltText('A preset beside its preview').evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(0);
  await editor.screenshot('walkthrough');
});
