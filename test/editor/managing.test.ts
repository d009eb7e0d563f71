import { expect, test } from 'vitest';
import { eventually, useEditor } from './support/editor';

const REVIEWER = '.agent-presets/reviewer/agent.cordis.yml';
const WRITER = '.agent-presets/writer/agent.cordis.yml';
const PATCH = 'profiles/web/cordis.patch.yml';
const editor = useEditor();
const statusBar = () => editor.page.locator('.statusbar').innerText();

async function tick(label) {
  // The last box's hover may cover this one.
  await editor.page.mouse.move(700, 400);
  await editor.item(label).getByRole('checkbox').click();
}

test('a checkbox turns a gated row off, and on again to the same bytes', async () => {
  const { home } = editor;
  const before = home.read(REVIEWER);
  await editor.showTree();
  await editor.expand('Code reviewer');
  await tick('tool-bash');
  await eventually(() => home.read(REVIEWER)).toMatch(/disabled: true +#.*process\.platform === 'win32'/);
  await eventually(statusBar).toContain('next session');
  await eventually(() => editor.item('tool-bash').innerText()).not.toContain('linux');
  await editor.screenshot('checkbox');
  await tick('tool-bash');
  await eventually(() => home.read(REVIEWER)).toBe(before);
});

test('forcing a gated row on asks first, and cancelling unticks it', async () => {
  await tick('tool-pwsh');
  await editor.dialog('Cancel');
  await eventually(() => editor.item('tool-pwsh').getByRole('checkbox').getAttribute('aria-checked')).toBe('false');
  await editor.item('Code reviewer').locator('.monaco-tl-twistie').click();
});

test('a shipped preset offers a copy, which then gets the change', async () => {
  await editor.expand('Minimal mode');
  await tick('filesystem');
  await editor.dialog('Make a copy');
  await editor.answer('Id of the new preset', 'small');
  await eventually(() => editor.home.read('.agent-presets/small/agent.cordis.yml')).toMatch(
    /id: filesystem[^]*disabled: true/,
  );
  await editor.item('Minimal mode').locator('.monaco-tl-twistie').click();
});

test('a new skill opens, with the rows that load it', async () => {
  await editor.menu('Writer', 'New Skill');
  await editor.prompt('Name of the skill');
  await editor.page.keyboard.type('../up');
  await editor.page.locator('.quick-input-message', { hasText: 'cannot be used' }).waitFor();
  await editor.answer('Name of the skill', 'tighten');
  await editor.answer('When should', 'Use: to shorten #text');
  await eventually(() => editor.visibleText()).toContain('name: tighten');
  expect(JSON.parse(editor.home.cli('preview', 'writer', '--json', '--exact').stdout).skills).toContain('tighten');
});

test('the prompt opens as Markdown, with variables checked and completed, and saves into the YAML', async () => {
  const { page, home } = editor;
  await editor.menu('Writer', 'Edit Prompt');
  await page.getByRole('tab', { name: 'writer.prompt.md' }).waitFor();
  await page.locator('.editor-actions').getByRole('button', { name: 'Preview Preset' }).waitFor();
  await page.locator('.view-line', { hasText: 'prose' }).click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('\nNote: {{cw', { delay: 50 });
  await page.locator('.squiggly-error').waitFor();
  await page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: 'cwd' }).waitFor();
  await editor.screenshot('prompt');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Control+s');
  await eventually(() => JSON.parse(home.cli('show', 'writer', '--json').stdout).prompt).toMatch(
    /word\.\nNote: \{\{cwd\}\}$/,
  );
  home.cli('set', 'writer', 'prompt', 'Changed from outside.');
  await eventually(() => editor.visibleText()).toBe('Changed from outside.');
});

test('a plugin and an MCP server are added to unsaved text in the editor', async () => {
  const { page, home } = editor;
  await editor.open(WRITER);
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('# unsaved\n');
  await editor.command('DSH: Add Plugin');
  await editor.prompt('Add a plugin');
  await editor.screenshot('add-plugin');
  await editor.pick('plan-mode');
  await eventually(statusBar).toContain('Save the file');
  await editor.command('DSH: Add MCP Server');
  await editor.answer('1/3', 'notes');
  await editor.answer('2/3', 'node "my server.mjs"');
  await editor.answer('3/3', 'NOTES_TOKEN');
  await eventually(statusBar).toContain('notes');
  expect(home.read(WRITER)).not.toContain('plan-mode');
  await editor.command('File: Save');
  await eventually(() => home.read(WRITER)).toMatch(/^# unsaved[^]*planMode: true[^]*my server\.mjs[^]*NOTES_TOKEN/);
});

test('a file that was edited back to its stored text takes a change, and shows the new row', async () => {
  const { page, home } = editor;
  await editor.open(REVIEWER);
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('#');
  await page.keyboard.press('Backspace');
  await editor.command('DSH: Add Plugin');
  await editor.prompt('Add a plugin');
  await editor.pick('tool-ask-user');
  await eventually(() => editor.visibleText()).toContain('- id: tool-ask-user');
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('# saved\n');
  await editor.command('File: Save');
  await eventually(() => home.read(REVIEWER)).toMatch(/^# saved[^]*tool-ask-user/);
});

test("the buttons above the tree ignore its focused preset, and a deletion's Undo outlasts a later change", async () => {
  const { page, home } = editor;
  await editor.menu('Writer', 'Duplicate Preset');
  await editor.answer('Id of the new preset', 'spare');
  await editor.item('spare').click();
  await page.locator('.pane-header').getByRole('button', { name: 'New Preset' }).click();
  await editor.prompt('Start from');
  await page.keyboard.press('Escape');
  await editor.command('DSH: Delete Preset');
  await editor.prompt('Delete a preset');
  await editor.pick('spare');
  await editor.dialog('Delete');
  await editor.toast('Deleted').hover();
  await home.run('setMetadata', { preset: 'writer', field: 'order', value: '7' });
  await editor.toast('Deleted').getByRole('button', { name: 'Undo' }).click();
  await editor.item('spare').waitFor();
  expect(home.read('.agent-presets/writer/preset.yml')).toContain('order: 7');
});

test('ptc-cordis is materialized, shows its state, and can be undone', async () => {
  await editor.command('DSH: Materialize');
  await editor.prompt('ptc-cordis');
  await editor.pick('With workflows');
  await editor.toast('as powerful as a shell').waitFor();
  await editor.page.getByRole('treeitem').filter({ hasText: 'up to date' }).waitFor();
  await editor.screenshot('materialized');
  await editor.command('DSH: Undo Last Change');
  await eventually(() => editor.home.read('.agent-presets/ptc-cordis/agent.cordis.yml')).toBeUndefined();
});

test('a patch that stops DSH comes first in the tree, with its fix', async () => {
  const { home } = editor;
  home.write(PATCH, '[]\n- id: tool-web\n  disabled: true\n');
  await editor.item('DSH will not start').hover();
  await editor.screenshot('will-not-start');
  await editor.item('DSH will not start').getByRole('button', { name: 'Fix' }).click();
  await editor.page.locator('.quick-input-list .monaco-list-row').first().click();
  await editor.item('DSH will not start').waitFor({ state: 'detached' });
  expect(home.read(PATCH)).toBe('- id: tool-web\n  disabled: true\n');
});

test('a host row is switched through the patch, and its effect can be read', async () => {
  const { page, home } = editor;
  await editor.command('DSH: Turn Host Row');
  await editor.prompt('Host row');
  await editor.pick('session-title-llm');
  await eventually(() => home.read(PATCH)).toContain('- id: session-title-llm\n  disabled: true');
  await editor.expand('Rows');
  await editor.menu('profiles/web', 'Show What a Patch Changes');
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await editor.screenshot('host');
  await editor.command('DSH: Show Effective Configuration');
  await eventually(() => editor.visibleText()).toContain('# Layers:');
});

test('checking against a later release leads to a migration, shown as a diff first', async () => {
  const { page, home } = editor;
  await editor.command('DSH: Check Against');
  await editor.prompt('Check against');
  await editor.pick('0.1.5');
  await editor.toast('will not load').waitFor();
  await editor.screenshot('check-release');
  await editor.toast('will not load').getByRole('button', { name: 'Migrate' }).click();
  await page.locator('.multiDiffEditor .line-insert').first().waitFor();
  await editor.screenshot('migrate');
  expect(home.read(REVIEWER)).not.toContain('prefix');
  await page.getByRole('button', { name: 'Apply These Changes' }).click();
  await eventually(() => home.read(REVIEWER)).toContain('prefix:');
  await editor.toast('apply these changes').waitFor({ state: 'detached', timeout: 3000 });
  await editor.toast('Migrated the presets').getByRole('button', { name: 'Undo' }).waitFor();
  await page.locator('.statusbar-item', { hasText: 'DSH 0.1.5-rc.3 · web' }).click();
  await editor.pick('Judge by the installed');
  await eventually(statusBar).toContain('DSH 0.1.0-rc.8');
});

test('the release picker refuses a version without release data, and resolves a line', async () => {
  await editor.command('DSH: Check Against');
  await editor.prompt('Check against');
  await editor.pick('Another version');
  await editor.page.locator('.quick-input-list').waitFor({ state: 'hidden' });
  await editor.page.keyboard.type('0.9');
  await editor.page.locator('.quick-input-message', { hasText: 'no release data' }).waitFor();
  await editor.answer('Check against', '0.2');
  await eventually(statusBar).toContain('DSH 0.2.3-alpha.4 ·');
  await editor.toast('DSH 0.2.3-alpha.4 will not load').waitFor();
  await editor.page.locator('.statusbar-item', { hasText: 'DSH 0.2.3-alpha.4 · web' }).click();
  await editor.pick('Judge by the installed');
  await eventually(statusBar).toContain('DSH 0.1.0-rc.8');
});

test('a release that is chosen in the settings ends the check against another', async () => {
  const { page } = editor;
  await editor.command('DSH: Check Against');
  await editor.prompt('Check against');
  await editor.pick('0.1.5');
  await eventually(statusBar).toContain('DSH 0.1.5-rc.3 ·');
  await editor.command('Preferences: Open User Settings (JSON)');
  await eventually(() => editor.visibleText()).toContain('chat.disableAIFeatures');
  await editor.goTo(1, 2);
  await page.keyboard.insertText('"dsh.target": "0.1.6",');
  await editor.command('File: Save');
  await eventually(statusBar).toContain('DSH 0.1.6-alpha.2 ·');
  await page.locator('.statusbar-item', { hasText: 'DSH 0.1.6-alpha.2 · web' }).click();
  await editor.pick('Judge by the installed');
  await eventually(statusBar).toContain('DSH 0.1.0-rc.8');
});

test.each([
  ['closing its diff', () => editor.command('View: Close All Editors')],
  ['Cancel', () => editor.toast('apply these changes').getByRole('button', { name: 'Cancel' }).click()],
])('a migration is called off by %s', async (_, callOff) => {
  const before = editor.home.snapshot();
  await editor.command('DSH: Migrate All');
  await editor.prompt('Migrate to');
  await editor.pick('0.2.2');
  await editor.toast('apply these changes').waitFor();
  await callOff();
  await editor.toast('apply these changes').waitFor({ state: 'detached', timeout: 3000 });
  await editor.page.getByRole('tab', { name: 'Migration to' }).waitFor({ state: 'detached' });
  expect(editor.home.snapshot()).toEqual(before);
});

test('the diff of a skill leaves no problem behind', async () => {
  const { page } = editor;
  await editor.command('DSH: Migrate All');
  await editor.prompt('Migrate to');
  await editor.pick('0.2.2');
  await editor.toast('apply these changes').getByRole('link', { name: 'Apply' }).click();
  await editor.toast('Migrated the presets to DSH 0.2.2').waitFor();
  await editor.command('View: Focus Problems');
  // VS Code checks any document that is called SKILL.md, a moment after it changes.
  await page.waitForTimeout(3000);
  const problems = await page.locator('.markers-panel').innerText();
  await editor.command('DSH: Undo Last Change');
  await eventually(statusBar).toContain('Undid');
  expect(problems).toContain('agent.cordis.yml');
  expect(problems).not.toContain('SKILL.md');
});

test('an exported preset is imported under another id', async () => {
  const { page, home } = editor;
  const choose = async (path) => {
    // The dialog fills in its own path once it has listed the folder.
    await page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
    await eventually(() => page.locator('.quick-input-box input').inputValue()).toMatch(/^\//);
    await page.locator('.quick-input-box input').fill(path);
    await page.locator('.quick-input-list').getByText('.agent-presets').waitFor();
    // It ignores a click while it is busy.
    const ok = page.locator('.quick-input-widget').getByRole('button', { name: /^(OK|Import)$/ });
    await eventually(async () => {
      await ok.click({ timeout: 1000 }).catch(() => {});
      return page.locator('.quick-input-list').getByText('.agent-presets').isVisible();
    }).toBe(false);
  };
  await editor.showTree();
  await editor.menu('Code reviewer', /Export Preset…/);
  await choose(home.path('r.dshpreset'));
  await eventually(() => home.read('r.dshpreset')).toMatch(/^PK/);
  await editor.command('DSH: Import Preset');
  await choose(home.path('r.dshpreset'));
  await editor.answer('Id of the new preset', 'second');
  await page.locator('.monaco-dialog-box', { hasText: 'it will run' }).waitFor();
  await editor.screenshot('import');
  await editor.dialog('Import');
  await editor.toast('apply these changes').getByRole('link', { name: 'Apply' }).click();
  await eventually(() => home.read('.agent-presets/second/skills/review-diff/SKILL.md')).toContain('git diff');
  expect(editor.log()).not.toContain('[error]');
});

test('a new id is checked while it is typed, and the old one changes nothing', async () => {
  const { page, home } = editor;
  const before = home.snapshot();
  await editor.showTree();
  await editor.menu('Writer', /Change Preset Id/);
  await editor.answer('New id', 'writer');
  await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  expect(home.snapshot()).toEqual(before);
  await editor.menu('Writer', /Change Preset Id/);
  await editor.answer('New id', 'reviewer');
  await page.locator('.quick-input-message', { hasText: 'There is already a preset' }).waitFor();
  await editor.answer('New id', 'author');
  await editor.dialog('Change the id');
  await eventually(() => home.snapshot()['.agent-presets/author/agent.cordis.yml']).toBe(before[WRITER]);
});
