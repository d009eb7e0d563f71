import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inserts, patchOf, profile, promptFiles, sealed, section, workspaceList } from '../support/companions';
import { installRelease } from '../support/later-release';
import { ROOT } from '../support/places';
import { eventually, useEditor } from './support/editor';

const read = (name) => JSON.parse(readFileSync(join(ROOT, name), 'utf8'));

describe.each(['zh-cn', 'ru'])('in %s', (language) => {
  const [messages, labels] = [`l10n/bundle.l10n.${language}.json`, `package.nls.${language}.json`].map(read);
  // This is what a language pack sets. VS Code's own words stay English without one.
  const prepare = (page) =>
    page.addInitScript(
      `Object.defineProperty(globalThis, '_VSCODE_NLS_LANGUAGE', { get: () => '${language}', set() {} })`,
    );

  /** No tab of the page has a message in English, or a control that is cut off. */
  async function expectEveryTabToRead(editor, name) {
    for (const [index, tab] of (await editor.webview.getByRole('tab').all()).entries()) {
      await tab.click();
      await editor.webview.locator(':is(main, .detail) :is(li, pre, textarea):visible').first().waitFor();
      await editor.screenshot(`${language}-${name}-${index}`);
      const lines = (await editor.webview.locator('body').innerText()).split('\n');
      expect(lines.filter((line) => line.includes(' ') && (messages[line] ?? line) !== line)).toEqual([]);
      expect(await editor.webview.locator('button:visible, select:visible').evaluateAll(cutOff)).toEqual([]);
    }
  }

  describe('presets', () => {
    const editor = useEditor({ prepare });

    test('the views, the diagnostics and the preview', async () => {
      const { page } = editor;
      await page.getByRole('tab', { name: 'DSH' }).click();
      await page.locator('.pane-header', { hasText: labels['view.presets'] }).waitFor();
      await editor.item(messages['Standard mode']).waitFor();
      expect(await editor.item('Mend me').innerText()).toContain(messages['Every turn will fail.']);
      await editor.item('Code reviewer').click();
      await editor.menu('Code reviewer', labels['command.preview']);
      await eventually(() => editor.webview.getByRole('tab').allInnerTexts()).toContain(messages['Tools and skills']);
      await expectEveryTabToRead(editor, 'preview');
    });

    test("DSH's own presets in a picker, and a migration", async () => {
      const { page } = editor;
      await editor.command(`DSH: ${labels['command.newPreset']}`);
      await editor.prompt(messages['Start from']);
      await page.getByText(messages['A coding agent with all of the usual tools.']).waitFor();
      await editor.screenshot(`${language}-new-preset`);
      await page.keyboard.press('Escape');
      await editor.command(`DSH: ${labels['command.migrateAll']}`);
      await editor.prompt(messages['Migrate to DSH release']);
      await editor.pick('0.2.2');
      const apply = page.locator('.notification-toast').getByRole('link', { name: messages.Apply });
      await apply.waitFor();
      await editor.screenshot(`${language}-migrate`);
      await apply.click();
      await page.locator('.notification-toast').getByRole('button', { name: messages.Undo }).waitFor();
      await editor.screenshot(`${language}-migrated`);
    });
  });

  describe('prompt profiles', () => {
    const editor = useEditor({
      prepare,
      installation: installRelease('0.2.1-rc.5'),
      files: {
        ...promptFiles(
          patchOf(
            inserts(
              section('tone'),
              section('tests', ''),
              profile('work', ['tone', 1], ['tests', 150, 'subagents-only']),
            ),
          ),
        ),
        ...workspaceList({ '11111111-1111-4111-8111-111111111111': '/projects/shop' }),
        ...sealed('session-1', ['tone', 100, 'Be brief.']),
      },
    });

    test('the editor', async () => {
      await editor.page.getByRole('tab', { name: 'DSH' }).click();
      await editor.command(`DSH: ${labels['command.openPromptProfiles']}`);
      await editor.webview.getByRole('tab', { name: messages['Sealed sessions'] }).waitFor();
      await expectEveryTabToRead(editor, 'prompt-profiles');
    });
  });
});

/** Runs in the page. */
function cutOff(controls) {
  const isCutOff = (control) =>
    control.scrollWidth > control.clientWidth + 1 ||
    control.getBoundingClientRect().right > document.documentElement.clientWidth;
  return controls.filter((control) => control.textContent && isCutOff(control)).map(({ textContent }) => textContent);
}
