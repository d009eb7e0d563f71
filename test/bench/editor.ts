import assert from 'node:assert/strict';
import { openWorkbench } from '../../scripts/editor/workbench';
import { VSIX } from '../../scripts/tools/vsix';
import { PRESET, scratchFolder } from '../support/home';
import { DSH, TEST_CACHE } from '../support/places';
import { homeOf, scaledPreset } from './inputs';
import { median, printTable, timed } from './measure';

const RUNS = 11;

/** From the next input event in `page` to the moment that `holds` first does in `frame`, by the browser's own clock. */
async function latency(page, frame, act, holds) {
  await page.evaluate(`for (const type of ['keydown', 'click'])
    addEventListener(type, ({ timeStamp }) => (window.actedAt = performance.timeOrigin + timeStamp), { capture: true, once: true })`);
  await frame.evaluate(`void (window.shown = new Promise((done) => {
    const observer = new MutationObserver(() => (${holds}) && (observer.disconnect(), done(performance.timeOrigin + performance.now())));
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  }))`);
  await act();
  const elapsed = (await frame.evaluate('shown')) - (await page.evaluate('actedAt'));
  await page.waitForTimeout(700);
  return elapsed;
}

async function repeated(measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure(run));
  return median(times);
}

async function command(page, title) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
}

async function inHomeOf(count) {
  const home = homeOf(
    count,
    scaledPreset(4).replace('Chars: x', 'Chars: 1').replace('You are a coding', 'Mark.\n      You are a coding'),
  );
  home.write('.agent-presets/mine/preset.yml', 'order: 0\n');
  const env = { DSH_HOME: home.directory, DSH_INSTALL_DIR: DSH, XDG_CACHE_HOME: TEST_CACHE };
  const { page, close } = await openWorkbench({ scratch: scratchFolder(), folder: scratchFolder(), vsix: VSIX, env });
  const item = (label) =>
    page
      .locator('.sidebar')
      .getByRole('treeitem')
      .filter({ has: page.getByText(label, { exact: true }) })
      .first();
  const results = {};
  try {
    page.setDefaultTimeout(120_000);
    await page.getByRole('tab', { name: 'DSH' }).waitFor();
    await page.waitForTimeout(5000);
    results['Click on DSH to first tree'] = await timed(async () => {
      await page.getByRole('tab', { name: 'DSH' }).click();
      await item('mine').waitFor();
    });
    await item('mine').locator('.monaco-tl-twistie').click();
    await page.waitForTimeout(3000);
    const tick = () => item('tool-fs').getByRole('checkbox').click();
    const row = `[...document.querySelectorAll('.sidebar .monaco-list-row')].find((row) => row.querySelector('.label-name')?.textContent === 'tool-fs')`;
    const isMuted = `!!${row}?.querySelector('.custom-view-tree-node-item-icon').style.color`;
    results['Checkbox to status message, once written'] = await repeated((run) =>
      latency(
        page,
        page,
        tick,
        `document.querySelector('.statusbar').textContent.includes('Turned ${run % 2 ? 'on' : 'off'}')`,
      ),
    );
    results['Checkbox to redrawn row'] = await repeated((run) =>
      latency(page, page, tick, `${isMuted} === ${run % 2 === 1}`),
    );
    assert.match(home.read(PRESET), /dsh-tool-fs'\n(?! {2}disabled)/);

    await item('persona').click();
    await command(page, 'DSH: Preview Preset');
    const preview = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    const frame = await (await preview.getByText('Mark.').first().elementHandle()).ownerFrame();
    await page.locator('.view-line', { hasText: 'Mark.' }).click();
    await page.keyboard.press('End');
    results['Key to preview, 1,000 lines'] = await repeated((run) =>
      latency(
        page,
        frame,
        () => page.keyboard.press('1'),
        `document.body.textContent.includes('Mark.${'1'.repeat(run + 1)}')`,
      ),
    );

    await command(page, 'Developer: Show Running Extensions');
    const ours = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'DSH Preset IDE' });
    results['Activation'] = Number(/(\d+)ms/.exec(await ours.locator('.activation-time').innerText())[1]);
  } finally {
    await close();
  }
  return results;
}

export async function editor() {
  const columns = {};
  for (const count of [10, 100, 1000]) columns[`${count} presets`] = await inHomeOf(count);
  printTable('VS Code, ms', columns);
}
