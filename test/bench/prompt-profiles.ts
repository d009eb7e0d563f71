import assert from 'node:assert/strict';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/editor/chromium';
import { inserts, override, patchOf, profile, promptFiles, section } from '../support/companions';
import { PATCH, TestHome } from '../support/home';
import { LspClient } from '../support/lsp';
import { ROOT } from '../support/places';
import { median, printTable, timed, typical } from './measure';

const RUNS = 21;
const PER_PROFILE = 20;
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Every profile, and one section in five, has been edited since it was created. */
function homeWith(sectionCount, profileCount) {
  const sections = range(sectionCount).map((n) =>
    section(`s${n}`, `Rule ${n} holds for {{model}} everywhere.\n`.repeat(6)),
  );
  const profiles = range(profileCount).map((n) =>
    profile(`p${n}`, ...range(PER_PROFILE).map((k) => [`s${(n * 10 + k) % sectionCount}`, (k + 1) * 100, 'inherit'])),
  );
  const patch = patchOf(
    inserts(...sections, ...profiles.map((row) => override(row, { sections: [] }))),
    sections.filter((_, n) => n % 5 === 0).map((row) => override(row, { title: 'Edited' })),
    profiles,
  );
  return new TestHome(promptFiles(patch), { target: '0.1.7' });
}

/** The editor's own page in Chromium, from a key to the frame that shows its effect. */
async function inPage(browser, overview) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 850 } });
  await page.evaluate('window.acquireVsCodeApi = () => ({ postMessage() {}, setState() {} })');
  await page.addStyleTag({ path: join(ROOT, 'dist/webviews/prompt-profiles.css') });
  await page.addScriptTag({ path: join(ROOT, 'dist/webviews/prompt-profiles.js') });
  await page.evaluate((message) => postMessage(message, '*'), { kind: 'changed', overview });
  await page.evaluate(`addEventListener('keydown', ({ timeStamp }) => {
    window.drawn = new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp))));
  }, true)`);
  const pressing = async (keys, read) => {
    const times = [];
    for (const run of range(RUNS)) {
      const before = await read();
      await page.keyboard.press(keys[run % 2]);
      times.push(await page.evaluate('drawn'));
      assert.notEqual(await read(), before);
    }
    return times;
  };

  const handle = page.getByRole('button', { name: 'Move Edited' }).first();
  await handle.focus();
  const moves = await pressing(['ArrowUp', 'ArrowDown'], () => page.locator('.outline').textContent());
  await page.getByRole('tab', { name: 'Sections' }).click();
  await page.getByLabel('Search sections').focus();
  const searches = await pressing(['7', 'Backspace'], () => page.locator('#entries li').count());
  await page.close();
  return {
    'Search, key to frame': median(searches),
    'Search, slowest': Math.max(...searches),
    'Reorder, key to frame': median(moves),
  };
}

async function measure(browser, sectionCount, profileCount) {
  const home = homeWith(sectionCount, profileCount);
  const results = { 'Size of the patch, kB': home.read(PATCH).length / 1000 };
  const client = await LspClient.ours(home, { isOurClient: true });
  let overview;
  results['Open the editor'] = await timed(async () => (overview = await client.query('promptProfiles')));
  assert.equal(overview.sections.length, sectionCount);
  const change = async (name, args) => {
    assert.equal((await client.query('perform', { operation: { name, args } })).status, 'done');
    overview = await client.query('promptProfiles');
  };

  Object.assign(results, await inPage(browser, overview));
  results['Reorder, written and read back'] = await typical(RUNS, async (run) => {
    const [below, order] = run % 2 ? ['tools:sdk', 5001] : ['harness:identity', -999];
    await change('changePromptReference', { profile: 'p0', section: 's0', below });
    assert.equal(overview.profiles[0].references[0].order, order);
  });
  results['Autosave, written and read back'] = await typical(RUNS, async (run) => {
    await change('editPromptEntry', { kind: 'section', id: 's0', body: `Run ${run}` });
    assert.equal(overview.sections[0].body, `Run ${run}`);
  });
  results['Rename a section'] = await typical(RUNS, (run) =>
    change('renamePromptEntry', { kind: 'section', id: overview.sections[10].key, to: `run${run}` }),
  );
  client.stop();
  return results;
}

export async function promptProfiles() {
  const browser = await launchChromium();
  printTable('Prompt profiles, ms', {
    '50 sections, 5 profiles': await measure(browser, 50, 5),
    '500 sections, 50 profiles': await measure(browser, 500, 50),
  });
  await browser.close();
}
