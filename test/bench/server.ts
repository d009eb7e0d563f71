import assert from 'node:assert/strict';
import { PATCH, PRESET, TestHome } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';
import { declaring, homeOf, scaledPreset } from './inputs';
import { median, printTable, timed, typical } from './measure';
import { peakMiB, Typist } from './typing';

/** The last file to be checked. */
const BROKEN = '.agent-presets/zz/agent.cordis.yml';
const RUNS = 21;
const keystroke = (run) => (run % 2 ? 'x' : '1');

async function typistIn(home, name) {
  const client = await LspClient.ours(home, { isOurClient: true });
  client.open(home.path(name));
  const typist = new Typist(client, home.path(name));
  await typist.verdict(true);
  return typist;
}

async function inHomeOf(count) {
  const home = homeOf(count);
  const [preset, patch] = [PRESET, PATCH].map((name) => home.path(name));
  home.write(BROKEN, '- name: @a');
  const results = {};
  let client;
  results['Start to first tree'] = await timed(async () => {
    client = await LspClient.ours(home, { isOurClient: true });
    assert.equal((await client.query('tree', { view: 'presets' })).length, count + 5);
  });
  results['Then until every preset is checked'] = await timed(async () => {
    const last = uriOf(home.path(BROKEN));
    if (!client.diagnostics.has(last)) await client.nextDiagnostics(home.path(BROKEN));
  });
  results['Toggle to refreshed tree'] = await typical(RUNS, async (run) => {
    const on = run % 2 === 1;
    await client.query('perform', {
      operation: { name: 'switchPresetRow', args: { preset: 'p0', row: 'tool-web', on } },
    });
    await client.query('tree', { view: 'presets' });
    const rows = await client.query('tree', { view: 'presets', subject: { preset: 'p0' } });
    assert.equal(rows.find(({ label }) => label === 'tool-web').checked, on);
  });

  client.open(preset);
  const typist = new Typist(client, preset);
  await typist.verdict(true);
  results['Edit to diagnostics'] = await typical(RUNS + 1, (run) => typist.type(keystroke(run)));
  results['Edit, and all that VS Code then asks'] = await typical(RUNS + 1, (run) =>
    Promise.all([typist.type(keystroke(run)), typist.followUps()]),
  );
  results['Edit in invalid YAML'] = await typical(RUNS + 1, (run) => typist.type(run % 2 ? '"' : '@'));
  client.replace(preset, "dsh-tool-fs'", "dsh-tool-fss'");
  const [{ range }] = await client.nextDiagnostics(preset);
  results['Quick fixes'] = await typical(RUNS, async () =>
    assert.ok((await client.ask('codeAction', preset, { range, context: { diagnostics: [] } }))[0].edit),
  );
  results['Workspace symbols'] = await typical(RUNS, async () =>
    assert.ok((await client.request('workspace/symbol', { query: 'probe' })).length),
  );

  client.open(patch);
  results['Rename across layers'] = await typical(RUNS, async () => {
    const { changes } = await client.ask('rename', patch, {
      position: client.positionOf(patch, 'xtra'),
      newName: 'more',
    });
    assert.equal(Object.keys(changes).length, 2);
  });
  results['Edit to re-check of another layer'] = await typical(RUNS + 1, (run) => {
    client.replace(patch, ...(run % 2 ? ['other', 'extra'] : ['extra', 'other']));
    return client.nextDiagnostics(
      home.path('cordis.patch.yml'),
      (all) => all.some(({ code }) => code === 'patch-target') === (run % 2 === 0),
    );
  });
  results['Peak memory, MiB'] = peakMiB(client);
  client.stop();
  return results;
}

async function inLargeFiles() {
  const results = {};
  let typist = await typistIn(new TestHome({ [PATCH]: declaring(10) }, { target: '0.1.7' }), PATCH);
  results['Edit in a patch that declares ten presets'] = await typical(RUNS + 1, (run) => typist.type(keystroke(run)));
  const completions = [];
  for (let run = 0; run <= RUNS; run++) {
    const settled = typist.type(keystroke(run));
    completions.push(await timed(() => typist.complete()));
    await settled;
  }
  results['Completion there'] = median(completions);
  typist.client.stop();

  typist = await typistIn(homeOf(1, scaledPreset(4)), PRESET);
  results['Edit to preview data, 1,000 lines'] = await typical(RUNS + 1, async (run) => {
    void typist.type(keystroke(run));
    await typist.client.next('dsh/changed');
    assert.equal((await typist.client.query('preview', { preset: 'mine' })).errors.length, run % 2);
  });
  typist.client.stop();

  typist = await typistIn(homeOf(10), PRESET);
  let edits = 0;
  for (const total of [2000, 10_000, 40_000, 80_000]) {
    for (; edits < total; edits++) await typist.type(keystroke(edits));
    results[`Peak memory after ${total.toLocaleString('en')} edits, MiB`] = peakMiB(typist.client);
  }
  typist.client.stop();
  return results;
}

export async function server() {
  const columns = {};
  for (const count of [10, 100, 1000]) columns[`${count} presets`] = await inHomeOf(count);
  printTable('Language server, ms', columns);
  printTable('Language server, ms', { Median: await inLargeFiles() });
}
