import assert from 'node:assert/strict';
import { scratchFolder, TestHome } from '../support/home';
import { DECLARING_INSTALLATIONS } from '../support/installations';
import { printTable, timed, typical } from './measure';

const RUNS = 3;
const PRESET_COUNT = 10;

async function measureInstallation({ directory, version }) {
  const home = new TestHome({}, { installation: directory });
  const run = (...args) => {
    const { status, stderr } = home.cli(...args);
    assert.equal(status, 0, stderr);
  };
  const { XDG_CACHE_HOME } = process.env;
  process.env.XDG_CACHE_HOME = scratchFolder();
  const results = { 'preview, with the first introspection': await timed(() => run('preview', 'ptc')) };
  for (let index = 0; index < PRESET_COUNT; index++) run('new', `copy-${index}`, '--from', 'standard');
  results[`check, ${PRESET_COUNT} presets`] = await typical(RUNS, () => run('check'));
  results['check --target 0.4.1'] = await typical(RUNS, () => home.cli('check', '--target', '0.4.1'));
  results.preview = await typical(RUNS, () => run('preview', 'copy-0'));
  results.verify = await timed(() => run('verify', 'copy-0'));
  Object.assign(process.env, { XDG_CACHE_HOME });
  return [`DSH ${version}`, results];
}

export async function releases() {
  if (DECLARING_INSTALLATIONS.length === 0)
    return console.log('DSH_INSTALLATIONS names no DSH 0.1.7 or later, so "releases" does not run.');
  const columns = [];
  for (const installation of DECLARING_INSTALLATIONS) columns.push(await measureInstallation(installation));
  printTable('Command line, ms', Object.fromEntries(columns));
}
