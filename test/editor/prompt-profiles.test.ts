import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/yaml/source-file';
import {
  CODEX,
  codexFiles,
  inserts,
  mainRow,
  override,
  patchOf,
  PLUGIN,
  profile,
  promptFiles,
  sealed,
  section,
  workspaceList,
} from '../support/companions';
import { PATCH } from '../support/home';
import { installRelease } from '../support/later-release';
import { eventually, useEditor } from './support/editor';

const WORKSPACE = '11111111-1111-4111-8111-111111111111';
const bundles = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app', PLUGIN, CODEX];
const house = section('house', 'Follow the <b>house</b> style. Mind {{user}}.');
const editor = useEditor({
  installation: installRelease('0.2.1-rc.5'),
  files: {
    ...codexFiles(),
    ...promptFiles('# Mine\n[]\n', [house]),
    'profiles/web/package.json': JSON.stringify({ dsh: { profile: { bundles } } }),
    ...workspaceList({ [WORKSPACE]: '/projects/shop' }),
    ...sealed('session-1', ['tone', 100, 'Be very brief. Ask first.'], ['older', 200, 'Sign your work.']),
  },
});

const [tone, tests, review] = [section('tone', ''), section('tests', ''), profile('review')];
const saved = () => new SourceFile('', editor.home.read(PATCH)).yaml.root?.value;
const live = ({ id }) => saved().findLast((entry) => entry.id === id)?.config;
const changeOutside = (change) => writeFileSync(editor.home.path(PATCH), change(editor.home.read(PATCH)));
const tab = (name) => editor.webview.getByRole('tab', { name }).click();
const labelled = (label) => editor.webview.getByLabel(label, { exact: true });
const button = (name) => editor.webview.getByRole('button', { name, exact: true });
const option = (name) => editor.webview.getByRole('option', { name: new RegExp(`^${name}`) });

/** A click that meets a refresh of the tree is lost, so it is repeated. */
const expand = (label, child) =>
  eventually(async () => (await editor.expand(label), editor.item(child).isVisible())).toBe(true);

async function create(kind, title) {
  await button(`New ${kind}`).click();
  await labelled(`Title of the new ${kind}`).fill(title);
  await editor.page.keyboard.press('Enter');
  await eventually(() => labelled('Title').inputValue()).toBe(title);
}

test('two sections and a profile are created, and reordered by drag and by keyboard', async () => {
  const { page, webview } = editor;
  await editor.command('DSH: Open Prompt Profiles');
  await tab('Sections');
  await create('section', 'Tone');
  await labelled('Body').pressSequentially('Be brief.');
  await create('section', 'Tests');
  await labelled('Body').fill('Run the tests.\nYou are {{model}}.');
  await tab('Profiles');
  await create('profile', 'Review');
  for (const title of ['Tone', 'Tests']) {
    await labelled('Add a section').fill(title);
    await page.keyboard.press('Enter');
    await button(`Move ${title}`).waitFor();
  }

  const anchor = await webview.locator('.anchor', { hasText: 'plan:policy' }).boundingBox();
  await button('Move Tone').hover();
  await page.mouse.down();
  await page.mouse.move(anchor.x + 20, anchor.y + anchor.height - 2, { steps: 5 });
  await editor.screenshot('prompt-profiles-drag');
  await page.mouse.up();
  await eventually(() => live(review).sections.map(({ order }) => order)).toEqual([501, 200]);

  await button('Move Tests').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp']) await page.keyboard.press(key);
  await labelled('Scope of Tests').selectOption('main-only');
  await button('Default').click();
  await eventually(saved).toEqual([
    ...inserts(tone),
    override(tone, { body: 'Be brief.' }),
    ...inserts(tests),
    override(tests, { body: 'Run the tests.\nYou are {{model}}.' }),
    ...inserts(review),
    // On its way, Tests passed between 500 and 501, where only its place in the list could put it first.
    profile('review', ['tests', 502, 'main-only'], ['tone', 501, 'inherit']),
    mainRow({ default: review.id }),
  ]);
  expect(editor.home.read(PATCH)).toMatch(/^# Mine\n/);

  await labelled('Order of Tone').fill('10');
  await page.keyboard.press('Enter');
  await eventually(() => live(review).sections[1].order).toBe(10);
});

test('a change from outside is loaded in mid-edit, and what was typed is not lost', async () => {
  const { page, webview } = editor;
  await tab('Sections');
  await option('Tone').click();
  await labelled('Body').press('Control+End');
  const typing = page.keyboard.type(' Ask first, and then do as you were told.', { delay: 60 });
  changeOutside((text) => text.replaceAll('title: Tone', 'title: Voice') + patchOf(inserts(section('outside'))));
  await typing;
  await option('Outside').waitFor();
  await eventually(() => live(tone)).toEqual({
    id: tone.id,
    title: 'Voice',
    body: 'Be brief. Ask first, and then do as you were told.',
  });

  // Now both change the same text. Neither wins until the user says so.
  const lock = editor.home.path('profiles/web/package.json.lock');
  await eventually(() => writeFileSync(lock, `${process.pid}\n`, { flag: 'wx' })).toBeUndefined();
  await labelled('Body').fill('Be brief. Ask first.');
  changeOutside((text) => text.replace(/body: Be brief\..*/, 'body: Theirs.'));
  rmSync(lock);
  await webview.getByRole('alert').getByText('Theirs.').waitFor();
  await editor.screenshot('prompt-profiles-conflict');
  expect([await labelled('Body').inputValue(), live(tone).body]).toEqual(['Be brief. Ask first.', 'Theirs.']);
  await button('Keep mine').click();
  await eventually(() => live(tone).body).toBe('Be brief. Ask first.');
});

test('unsaved text in the text editor is shown, joined and saved', async () => {
  const { page, webview } = editor;
  await button('Show in YAML').click();
  await page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('# Typed\n');
  await button('Save').waitFor();
  await labelled('Title').fill('Voice of mine');
  await option('Voice of mine').waitFor();
  await editor.screenshot('prompt-profiles-narrow');
  expect(live(tone).title).toBe('Voice');
  await button('Save').click();
  await eventually(() => editor.home.read(PATCH)).toMatch(/^# Typed\n# Mine\n[^]*title: Voice of mine/);
  await webview.getByText('Saved', { exact: true }).waitFor();
  await page.getByRole('tab', { name: 'cordis.patch.yml' }).click({ button: 'middle' });
  await labelled('Title').fill('Voice');
  await eventually(() => live(tone).title).toBe('Voice');
});

test('the preview gives each skip its reason, and markup stays text', async () => {
  const { page, webview } = editor;
  await tab('Profiles');
  await labelled('Add a section').fill('house');
  await page.keyboard.press('Enter');
  await button('Move House').waitFor();
  await tab('Preview');
  await labelled('Seen by').selectOption('fork');
  await eventually(() => labelled('Skipped').innerText()).toMatch(
    /Tests[^]*main-only-in-subagent[^]*House[^]*\{\{user\}\}[^]*interpolation-failed/,
  );
  await webview.getByRole('listitem', { name: 'Voice' }).getByText('Be brief. Ask first.').waitFor();
  await tab('Sections');
  await option('House').click();
  expect(await labelled('Body').inputValue()).toBe(house.config.body);
  expect((await webview.locator('b').count()) + (await button('Change id…').count())).toBe(0);
});

test('a workspace gets None under its id, and a sealed session shows what has changed', async () => {
  await tab('Workspaces');
  await labelled('Profile for shop').selectOption('None');
  await eventually(() => live(mainRow()).lastByWorkspace).toEqual({ [WORKSPACE]: '' });
  await tab('Sealed sessions');
  await eventually(() => editor.webview.locator('del').allInnerTexts()).toEqual(['very ']);
});

test('it can be read in the light, dark and high-contrast themes', async () => {
  for (const [theme, name] of [
    ['Dark Modern', 'dark'],
    ['Dark High Contrast', 'high-contrast'],
    ['Light Modern', 'light'],
  ]) {
    await editor.setTheme(theme);
    await editor.webview.locator(`body.vscode-${name}`).waitFor();
    for (const view of ['Profiles', 'Sections', 'Preview', 'Workspaces', 'Sealed sessions']) {
      await tab(view);
      await editor.webview.locator('.detail :is(pre, textarea, li)').first().waitFor();
      await editor.screenshot(`prompt-profiles-${name}-${view.split(' ')[0].toLowerCase()}`);
    }
  }
});

test('it comes back on the same section when the window is reloaded', async () => {
  await tab('Sections');
  await option('Tests').click();
  await eventually(() => labelled('Body').inputValue()).toContain('Run the tests.');
  await editor.reload();
  await eventually(() => labelled('Body').inputValue()).toContain('Run the tests.');
});

test('closing the editor saves the last keystrokes, and a body opens as Markdown', async () => {
  const { page } = editor;
  await tab('Sections');
  await option('Voice').click();
  await labelled('Body').fill('Last words.');
  await editor.command('View: Close Editor');
  await eventually(() => live(tone).body).toBe('Last words.');

  await editor.showTree();
  await expand('Prompt profiles', 'Sections');
  await expand('Sections', 'Voice');
  await editor.item('Voice').click();
  await button('Open as Markdown').click();
  await eventually(() => editor.visibleText()).toBe('Last words.');
  expect(await page.locator('.editor-actions').getByRole('button', { name: 'Preview Preset' }).count()).toBe(0);
  await page.keyboard.press('Control+End');
  await page.keyboard.type(' More.');
  await page.keyboard.press('Control+s');
  await eventually(() => live(tone).body).toBe('Last words. More.');
});

test("Codex Coding's settings are picked and toggled in the tree", async () => {
  await expand('Codex Coding', 'Settings');
  await expand('Settings', 'reasoning');
  await editor.item('reasoning').click();
  await editor.prompt('reasoning');
  await editor.pick('high');
  await expand('disabledPlugins', 'dsh-tool-web');
  await editor.item('dsh-tool-web').getByRole('checkbox').click();
  await eventually(() => live({ id: CODEX })).toEqual({
    reasoning: 'high',
    localSkills: true,
    language: 'auto',
    disabledPlugins: ['@deepseek-ai/dsh-tool-web'],
  });
  await eventually(() => editor.item('reasoning').innerText()).toContain('high');
  await editor.screenshot('codex-coding-settings');
});

test("a migrated preset's old folder is deleted from the tree", async () => {
  const { home } = editor;
  await home.run('migrate', { preset: 'writer', to: '0.2.1' });
  await editor.page.getByRole('button', { name: 'Collapse All' }).first().click();
  await expand('Old folders', 'writer');
  await editor.menu('writer', 'Delete Preset');
  await editor.dialog('Delete');
  await editor.item('Old folders').waitFor({ state: 'detached' });
  expect(home.read('.agent-presets/writer/agent.cordis.yml')).toBeUndefined();
  expect(home.read(PATCH)).toContain('id: writer');
});
