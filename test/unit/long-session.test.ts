import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { SPARE_ANSWERS } from '../../server/src/disk/live-files';
import { Uris } from '../../server/src/lsp/uris';
import { expand, PRESET, TestHome } from '../support/home';
import { LspClient } from '../support/lsp';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const WRONG = "- name: '~tool-web'\n  config: { fetch: 1 }\n";
/** Enough to be past the bound by itself. */
const LONG_TEXT = 'x'.repeat(SPARE_ANSWERS * 300);

/** The mebibytes that the heap keeps after `work`. */
function growth(work) {
  collect();
  const before = process.memoryUsage().heapUsed;
  work();
  collect();
  return (process.memoryUsage().heapUsed - before) / 2 ** 20;
}

test('the names that were typed are let go of, and unsaved text is not', () => {
  const home = new TestHome({ [PRESET]: '[]' });
  const { workspace } = home;
  workspace.files.watch(() => undefined);
  onTestFinished(() => workspace.files.close());
  let trims = 0;
  const type = (from, to) => {
    for (let count = from; count < to; count++) {
      const rows = Array.from({ length: 20 }, (_, row) => `- name: package-${count}-${row}\n`);
      workspace.files.setOpenText(home.path(PRESET), rows.join(''));
      expect(workspace.findings(home.path(PRESET))).toHaveLength(20);
      trims += Number(workspace.trim());
    }
  };
  type(0, 10);
  expect(trims).toBe(0);
  expect(growth(() => type(10, 1000))).toBeLessThan(10);
  expect(trims).toBeGreaterThan(3);
});

test('the URIs of files that came and went are let go of', () => {
  const uris = new Uris();
  const visit = () => {
    for (let count = 0; count < 200_000; count++) {
      const uri = uris.uriOf(`/a/${count}.yml`);
      if (count % 10 === 0) uris.pathOf(`${uri}.other`);
    }
  };
  expect(growth(visit)).toBeLessThan(10);
  expect(uris.pathOf(uris.uriOf('/a/1.yml'))).toMatch(/1\.yml$/);
});

test('a server that has let go of the files that it read still follows the editor and the disk', async () => {
  const other = '.agent-presets/other/agent.cordis.yml';
  const home = new TestHome({ [PRESET]: '[]', [other]: '[]', 'notes.md': LONG_TEXT });
  const client = await LspClient.ours(home, { isOurClient: true });
  onTestFinished(() => client.stop());
  client.open(home.path(PRESET), expand(WRONG));
  // The views are told when the server starts, and again when it has checked the home.
  const checked = async () => {
    let told = 0;
    await client.next('dsh/changed', () => ++told === 2);
  };
  await checked();
  // Opening a file that is not DSH's tells the views nothing, unless it tips the scale.
  client.open(home.path('notes.md'));
  await checked();
  expect(await client.query('needingAttention')).toEqual(['mine']);
  home.write(other, WRONG);
  await client.nextDiagnostics(home.path(other), (all) => all.length > 0);
});
