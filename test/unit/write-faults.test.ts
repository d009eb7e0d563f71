import { execFile, execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { globSync } from 'tinyglobby';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { acquireLock } from '../../server/src/disk/lock';
import { done, FORMS, rowsOf } from '../support/forms';
import { PRESET, TestHome } from '../support/home';
import { CLI, ROOT } from '../support/places';

// A new id for the default preset makes, changes, moves and deletes files and folders, under one of DSH's locks.
const FILES = {
  [PRESET]: `- name: '~tool-fs'\n`,
  '.agent-presets/mine/notes/.env': 'A=a',
  'settings.yaml': 'agent-presets:\n  default: mine\n',
};
const RENAME = ['changeId', { preset: 'mine', id: 'ours' }];

/** Files and folders, but for our journal. */
const stateOf = (home) => ({
  files: home.snapshot(),
  folders: globSync('**', { cwd: home.directory, dot: true, onlyDirectories: true, ignore: '.preset-ide' }).toSorted(),
});

async function renamed() {
  const home = new TestHome(FILES);
  await done(home, ...RENAME);
  return home;
}

afterEach(() => vi.restoreAllMocks());

describe.each([
  { change: 'a change', open: () => new TestHome(FILES), operation: RENAME, words: ['set', 'mine', 'id', 'ours'] },
  { change: 'an undo', open: renamed, operation: ['undo'], words: ['undo'] },
])('$change over several files', ({ open, operation, words }) => {
  async function bothStates() {
    const home = await open();
    const before = stateOf(home);
    await done(home, ...operation);
    return [before, stateOf(home)];
  }

  /** After the next run, the change has been made whole or not at all, and in that case can be made. */
  async function expectRecovery(home, [before, after]) {
    const told = await home.workspace.recover();
    home.workspace.files.refresh([home.directory]);
    if (told) expect([told, stateOf(home)]).toEqual([expect.stringMatching(/rolled back.*Renamed/), before]);
    if (stateOf(home).files['settings.yaml'] === before.files['settings.yaml']) {
      expect(stateOf(home)).toEqual(before);
      await done(home, ...operation);
    }
    expect(stateOf(home)).toEqual(after);
    return told;
  }

  it('survives a kill at every step', async () => {
    const states = await bothStates();
    const preload = join(ROOT, 'test/support/die-at.cjs');
    let rolledBack = 0;
    for (let step = 1; ; step++) {
      const home = await open();
      const flags = ['--home', home.directory, '--target', '0.1.0-rc.8'];
      const env = { ...process.env, DIE_AT: String(step) };
      if (spawnSync(process.execPath, ['-r', preload, CLI, ...flags, ...words], { env }).status === 0) break;
      const left = Object.entries(home.snapshot()).filter(([name]) => !/\.(tmp|lock)$/.test(name));
      for (const [name, text] of left) expect(states.map(({ files }) => files[name])).toContain(text);
      // A lock that its holder had no time to fill is taken over after some seconds.
      for (const lock of globSync('**/*lock', { cwd: home.directory, dot: true })) fs.utimesSync(home.path(lock), 0, 0);
      if (await expectRecovery(home, states)) rolledBack++;
      expect(step).toBeLessThan(200);
    }
    expect(rolledBack).toBeGreaterThan(10);
  }, 600_000);

  it.each([
    ['once', 'EACCES', (count, step) => count === step],
    ['from then on', 'ENOSPC', (count, step) => count >= step],
  ])('survives each file operation failing %s', async (_when, code, fails) => {
    const states = await bothStates();
    const CALLS = 'mkdir open writeFile chmod rename rm unlink rmdir readFile readdir lstat stat access';
    for (let step = 1, count = 1; count >= step; step++) {
      const home = await open();
      count = 0;
      for (const syscall of CALLS.split(' ')) {
        const real = fs[`${syscall}Sync`];
        vi.spyOn(fs, `${syscall}Sync`).mockImplementation((...args) => {
          if (fails(++count, step)) throw Object.assign(new Error(`${code}: ${syscall}`), { code, syscall });
          return real(...args);
        });
      }
      const { status, message } = await home.run(...operation);
      vi.restoreAllMocks();
      // A lock that could not be removed is ours until this process ends.
      fs.rmSync(home.path('settings.yaml.lock'), { force: true });
      if (status === 'done') expect(stateOf(home)).toEqual(states[1]);
      else expect(message).toContain(code);
      if (/as they were/.test(message)) expect(stateOf(home), `step ${step}`).toEqual(states[0]);
      await expectRecovery(home, states);
    }
  });
});

it('leaves alone a file that was edited between a crash and the next run', async () => {
  const home = new TestHome(FILES);
  const { renameSync } = fs;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (from.endsWith('pending.json') || fs.existsSync(home.path('crashed'))) {
      home.write('crashed', '');
      throw Object.assign(new Error('EIO'), { syscall: 'rename' });
    }
    renameSync(from, to);
  });
  expect((await home.run(...RENAME)).message).toMatch(/will be rolled back on the next run/);
  vi.restoreAllMocks();
  home.write('settings.yaml', '# Edited.\n');
  const { stderr, stdout } = home.cli('list', '--json');
  expect(stderr).toMatch(/has been rolled back: Renamed "mine" to "ours"/);
  expect(JSON.parse(stdout).map(({ id }) => id)).toContain('mine');
  expect([home.read('settings.yaml'), fs.existsSync(home.path('.agent-presets/ours'))]).toEqual(['# Edited.\n', false]);
});

it.skipIf(process.platform === 'win32')('writes nothing after a Ctrl+C that came while the change was planned', () => {
  const home = new TestHome({
    ...FILES,
    'interrupt.cjs': `const fs = require('node:fs'), { readFileSync } = fs;
      fs.readFileSync = (path, ...rest) => {
        if (String(path).endsWith('settings.yaml')) process.kill(process.pid, 'SIGINT');
        return readFileSync(path, ...rest);
      };`,
  });
  const before = stateOf(home);
  const args = ['-r', home.path('interrupt.cjs'), CLI, '--home', home.directory, '--target', '0.1.0-rc.8'];
  const { status } = spawnSync(process.execPath, [...args, 'default', 'minimal']);
  expect([status, stateOf(home)]).toEqual([130, before]);
});

it('refuses to write over a damaged journal, but still reads', async () => {
  const home = new TestHome({ ...FILES, '.preset-ide/pending.json': '{"format":2}' });
  expect((await home.run(...RENAME)).message).toMatch(/pending\.json is damaged, or was written by a later version/);
  expect(home.cli('list')).toMatchObject({ status: 0, stderr: expect.stringMatching(/damaged/) });
});

it('waits for a lock that Windows answers with EPERM, and does not for a folder that it may not write in', async () => {
  const home = new TestHome({ held: `${process.ppid}\n` });
  vi.spyOn(fs, 'openSync').mockImplementation(() => {
    throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
  });
  await expect(acquireLock(home.path('held'), 0)).rejects.toThrow(/holds the lock/);
  await expect(acquireLock(home.path('free'), 0)).rejects.toThrow('EPERM');
});

it('removes a lock that could not be removed at once', async () => {
  const path = new TestHome().path('lock');
  const release = await acquireLock(path, 0);
  vi.spyOn(fs, 'rmSync').mockImplementationOnce(() => {
    throw Object.assign(new Error('EBUSY'), { code: 'EBUSY' });
  });
  release();
  expect(fs.existsSync(path)).toBe(true);
  await expect.poll(() => fs.existsSync(path), { timeout: 10_000 }).toBe(false);
});

it.each([`${process.ppid}\n`, '\0\0\0\0'])('takes over a lock from before the machine started: %j', async (content) => {
  const path = new TestHome({ lock: content }).path('lock');
  await expect(acquireLock(path, 0)).rejects.toThrow(/holds the lock/);
  const before = Date.now() / 1000 - uptime() - 3600;
  fs.utimesSync(path, before, before);
  await acquireLock(path, 0);
  expect(fs.readFileSync(path, 'utf8')).toBe(`${process.pid}\n`);
});

describe.runIf(process.platform === 'linux')('an odd file', () => {
  it('with the longest name is renamed with its preset', async () => {
    const name = '名'.repeat(85);
    const home = new TestHome({ ...FILES, [`.agent-presets/mine/${name}`]: 'a' });
    await done(home, ...RENAME);
    expect(home.read(`.agent-presets/ours/${name}`)).toBe('a');
  });

  it('with a name that is too long is refused, and leaves nothing to roll back', async () => {
    const home = new TestHome(FILES);
    const before = stateOf(home);
    expect(home.cli('export', 'mine', `new/${'a'.repeat(300)}.dshpreset`).stderr).toMatch(/as they were.*ENAMETOOLONG/);
    expect(stateOf(home)).toEqual(before);
    await done(home, ...RENAME);
  });

  it('with a name that is not UTF-8 is not left behind by a deletion', async () => {
    const home = new TestHome(FILES);
    fs.writeFileSync(Buffer.concat([Buffer.from(home.path('.agent-presets/mine/')), Buffer.from([0xc4, 0xe3])]), '');
    expect((await home.run('removePreset', { preset: 'mine' })).message).toMatch(/Move it away/);
  });

  it('in the place of the settings does not stop changes to presets', () => {
    const home = new TestHome({ [PRESET]: '[]' });
    fs.symlinkSync('settings.yaml', home.path('settings.yaml'));
    expect(home.cli('set', 'mine', 'name', 'Mine').status).toBe(0);
  });

  it.each([
    ['settings.yaml.lock', /holds the lock/],
    ['.preset-ide/pending.json', /damaged/],
  ])('that is a named pipe is not waited on: %s', (name, message) => {
    const home = new TestHome({ [PRESET]: '[]', '.preset-ide/other': '' });
    execFileSync('mkfifo', [home.path(name)]);
    const args = [CLI, '--home', home.directory, '--target', '0.1.0-rc.8', 'default', 'mine'];
    const { stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000, killSignal: 'SIGKILL' });
    expect(stderr).toMatch(message);
  });
});

describe('writers at once', () => {
  const ids = Array.from({ length: 8 }, (_, index) => `row-${index}`);
  const rows = ids.map((id) => `- id: ${id}\n  name: '~time-context'\n`).join('');
  const cli = ({ options }, ...words) =>
    promisify(execFile)(process.execPath, [CLI, '--home', options.home, '--target', '0.1.7-rc.2', ...words]);

  it('lose no update: command lines, two windows, and DSH under its lock', async () => {
    const { open, file } = FORMS[1];
    const home = open(rows);
    const windows = [home, new TestHome({}, { ...home.options })];
    async function asDsh() {
      for (let round = 0; round < 20; round++) {
        const release = await acquireLock(home.path('profiles/web/package.json.lock'), 10_000);
        const text = home.read(file);
        await new Promise((resolve) => setTimeout(resolve, 10));
        fs.writeFileSync(home.path('dsh.tmp'), `${text}# DSH ${round}\n`);
        fs.renameSync(home.path('dsh.tmp'), home.path(file));
        release();
        await new Promise((resolve) => setTimeout(resolve, 60));
      }
    }
    await Promise.all([
      asDsh(),
      ...ids.slice(0, 4).map((row) => cli(home, 'plugin', 'mine', 'off', row)),
      ...ids.slice(4).map((row, n) => done(windows[n % 2], 'switchPresetRow', { preset: 'mine', row, on: false })),
    ]);
    home.workspace.files.refresh([home.directory]);
    expect(Object.values(rowsOf(home))).toEqual(ids.map(() => false));
    expect(home.read(file).match(/# DSH/g)).toHaveLength(20);
  });
});
