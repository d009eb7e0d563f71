import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { scratchFolder } from '../support/home';
import { homeOf, scaledPreset } from './inputs';
import { printTable, timed, typical } from './measure';

const RUNS = 3;

async function inHomeOf(count) {
  const home = homeOf(count, scaledPreset(1).replace('Chars: x', 'Chars: 1'));
  const run = (...args) => {
    const { status, stderr } = home.cli(...args);
    assert.equal(status, 0, stderr);
  };
  const archive = home.path('p0.dshpreset');
  const commands = {
    list: () => ['list'],
    check: () => ['check'],
    show: () => ['show', 'mine'],
    preview: () => ['preview', 'mine', '--json'],
    compose: () => ['compose', '--json'],
    'plugin off, on': (number) => ['plugin', 'mine', number % 2 ? 'on' : 'off', 'tool-web'],
    new: (number) => ['new', `copy-${number}`, '--from', 'standard'],
    export: (number) => ['export', 'p0', archive + number],
    import: (number) => ['import', archive + number, '--id', `imported-${number}`],
    migrate: (number) => ['migrate', `p${number}`, '--to', '0.1.5'],
  };
  const results = { 'Node alone': await typical(RUNS, () => spawnSync(process.execPath, ['-e', ''])) };
  for (const [name, args] of Object.entries(commands))
    results[name] = await typical(RUNS, (number) => run(...args(number)));
  results.verify = await timed(() => run('verify', 'mine'));

  const { XDG_CACHE_HOME } = process.env;
  process.env.XDG_CACHE_HOME = scratchFolder();
  results['preview, with the first introspection'] = await timed(() => run('preview', 'mine'));
  Object.assign(process.env, { XDG_CACHE_HOME });
  return results;
}

export async function commandLine() {
  const columns = {};
  for (const count of [10, 100, 1000]) columns[`${count} presets`] = await inHomeOf(count);
  printTable('Command line, ms', columns);
}
