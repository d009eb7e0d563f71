import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { openWorkbench } from '../../../scripts/editor/workbench';
import { CACHE } from '../../../scripts/tools/cache';
import { VSIX } from '../../../scripts/tools/vsix';
import { scratchFolder, TestHome } from '../../support/home';
import { DSH, ROOT, TEST_CACHE } from '../../support/places';

const TIMEOUT = 40_000;
const SCREENSHOTS = process.env.SCREENSHOTS ?? join(CACHE, 'screenshots');

export const eventually = (read) => expect.poll(read, { timeout: TIMEOUT, interval: 100 });

/** The packaged extension in a real VS Code, on a copy of the example home. Run `npm run package` first. */
export class Editor {
  async start({
    files = {},
    settings = {},
    hasDsh = true,
    hasExamples = true,
    installation = DSH,
    env = {},
    ...options
  } = {}) {
    this.home = hasDsh ? TestHome.withDsh(files) : new TestHome(files);
    if (hasExamples) cpSync(join(ROOT, 'examples/home'), this.home.directory, { recursive: true, force: false });
    this.scratch = scratchFolder();
    this.workbench = await openWorkbench({
      scratch: this.scratch,
      folder: scratchFolder({ 'notes.txt': '' }),
      vsix: VSIX,
      settings: { 'workbench.reduceMotion': 'on', ...settings },
      env: {
        DSH_HOME: this.home.directory,
        XDG_CACHE_HOME: TEST_CACHE,
        ...(hasDsh && { DSH_INSTALL_DIR: installation }),
        ...env,
      },
      ...options,
    });
    this.page = this.workbench.page;
    this.page.setDefaultTimeout(TIMEOUT);
    await this.page.getByRole('tab', { name: 'DSH' }).waitFor();
    // The commands can come later than the view, and an open palette does not take them up.
    await vi.waitUntil(async () => (await this.commandsFor('DSH:')).includes('DSH: '), { timeout: TIMEOUT });
  }

  /** Waits for a quick pick or an input box, by its title. */
  async prompt(title) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
  }

  async pick(label, typed = label, patience = {}) {
    await this.page.locator('.quick-input-box input').fill(typed, patience);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click(patience);
  }

  async answer(title, text) {
    await this.prompt(title);
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async command(title) {
    // The palette closes if an earlier command moves the focus meanwhile.
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.pick(title, `>${title}`, { timeout: 5000 });
      return true;
    }).toBe(true);
  }

  /** Opens a file of the home. */
  async open(name) {
    await this.page.keyboard.press('F1');
    await this.pick(name.split('/').at(-1), this.home.path(name));
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  }

  /** The titles that the palette lists for some text. */
  async commandsFor(text) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${text}`);
    const titles = await this.page.locator('.quick-input-list .monaco-list-row').allInnerTexts();
    await this.page.keyboard.press('Escape');
    return titles.join('\n');
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.page.getByRole('tab', { name: 'DSH' }).waitFor();
  }

  async goTo(line, column = 1) {
    await this.page.keyboard.press('Control+g');
    await this.page.locator('.quick-input-box input').fill(`:${line}:${column}`);
    await this.page.keyboard.press('Enter');
  }

  async showTree() {
    if (!(await this.page.locator('.pane-header', { hasText: 'Presets' }).isVisible()))
      await this.page.getByRole('tab', { name: 'DSH' }).click();
    await this.item('Code reviewer').waitFor();
  }

  item(label) {
    const name = this.page.locator('.monaco-highlighted-label').getByText(label, { exact: true });
    return this.page.locator('.sidebar').getByRole('treeitem').filter({ has: name }).first();
  }

  async expand(label) {
    if ((await this.item(label).getAttribute('aria-expanded')) === 'false')
      await this.item(label).locator('.monaco-tl-twistie').click();
  }

  /** Chooses from a tree item's context menu. */
  async menu(label, entry) {
    // A tooltip can cover the item, another row can move under the pointer, and the menu can close too early.
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.keyboard.press('Escape');
      await this.item(label).click({ button: 'right', timeout: 3000 });
      await this.page.getByRole('menuitem', { name: entry }).hover({ timeout: 3000 });
      return this.item(label).evaluate((row) => row.classList.contains('focused'));
    }).toBe(true);
    await this.page.keyboard.press('Enter');
  }

  async dialog(button) {
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name: button }).click();
  }

  toast(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** The text of the visible lines of the active editor. */
  async visibleText() {
    const lines = await this.page.locator('.editor-group-container.active .view-line').allInnerTexts();
    return lines.join('\n').replaceAll('\u00A0', ' ');
  }

  async setTheme(name) {
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Color Theme|search themes/i).waitFor();
    await this.pick(name);
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  /** What the extension wrote to its output channel. */
  log() {
    return globSync('data/logs/**/DSH.log', { cwd: this.scratch, absolute: true })
      .map((file) => readFileSync(file, 'utf8'))
      .join('');
  }

  async screenshot(name) {
    mkdirSync(SCREENSHOTS, { recursive: true });
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  }
}

/** One editor for a file of tests. A failure leaves a screenshot in `.cache/screenshots`. */
export function useEditor(options) {
  const editor = new Editor();
  beforeAll(() => editor.start(options));
  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    await editor.screenshot(`failed-${task.name.replaceAll(/\W+/g, '-').slice(0, 40)}`);
    await editor.page.keyboard.press('Escape');
  });
  afterAll(() => editor.workbench?.close());
  return editor;
}
