import { cpSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createPackage } from '@electron/asar';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LiveFiles } from '../../server/src/disk/live-files';
import { detail } from '../../server/src/features/preset-summary';
import { Workspace } from '../../server/src/workspace/workspace';
import { scratchFolder, TestHome } from '../support/home';
import {
  CREATOR_SKILLS,
  DECLARATIVE_ERA,
  installDesktop,
  installRelease,
  packageIn,
  PTC_ERA,
} from '../support/later-release';
import { WORKER } from '../support/places';

const IDS = ['standard', 'ptc', 'minimal', 'cordis'];

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

function put(path, text = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const installInto = (folder, version) => cpSync(installRelease(version), folder, { recursive: true });

/** What is found for a user whose folder is `user`. */
function found(user, env = {}, options = {}) {
  const workspace = new Workspace(options, WORKER, { env, userHome: user });
  const ids = workspace
    .home()
    .presets()
    .map(({ id }) => id);
  return { version: workspace.status.installation?.version, ids };
}

/** pnpm keeps each package in a store, with links to what it depends on beside it. */
function installWithPnpm(folder, version) {
  const flat = installRelease(version);
  const roster = version === PTC_ERA ? 'dsh-agent-presets' : 'dsh-agent-preset';
  const needs = { dsh: ['dsh-base', 'dsh-web-app'], 'dsh-base': [], 'dsh-web-app': [roster], [roster]: [] };
  const stored = (owner, name = owner) => packageIn(join(folder, 'node_modules/.pnpm', owner), name);
  for (const [name, others] of Object.entries(needs)) {
    cpSync(packageIn(flat, name), stored(name), { recursive: true });
    for (const other of others) link(stored(other), stored(name, other));
  }
  link(stored('dsh'), packageIn(folder, 'dsh'));
}

describe.each([PTC_ERA, DECLARATIVE_ERA])('finding DSH %s', (version) => {
  const expected = { version, ids: IDS };

  it('takes the option before the variable, as the package or the folder around it', () => {
    const [user, installation] = [scratchFolder(), installRelease(version)];
    expect(found(user, { DSH_INSTALL_DIR: installation })).toEqual(expected);
    const env = { DSH_INSTALL_DIR: installRelease('0.2.2') };
    expect(found(user, env, { installation: packageIn(installation, 'dsh') })).toEqual(expected);
  });

  it('follows the command on PATH, whether a link or a shim', () => {
    const user = scratchFolder();
    link(join(packageIn(installRelease(version), 'dsh'), 'lib/bin.js'), join(user, 'bin/dsh'));
    installInto(join(user, '.npm-global/lib'), '0.2.2');
    expect(found(user, { PATH: join(user, 'bin') })).toEqual(expected);
    installInto(join(user, 'shims'), version);
    put(join(user, 'shims/dsh.cmd'));
    expect(found(user, { PATH: join(user, 'shims') })).toEqual(expected);
  });

  it("follows the home's links", () => {
    const user = scratchFolder();
    link(packageIn(installRelease(version), 'dsh'), packageIn(join(user, '.dsh/profiles'), 'dsh'));
    expect(found(user)).toEqual(expected);
  });

  it.each(['.npm-global/lib', '.nvm/versions/node/v22.19.0/lib'])("looks in npm's %s", (prefix) => {
    const user = scratchFolder();
    installInto(join(user, prefix), version);
    expect(found(user)).toEqual(expected);
  });

  it("finds packages that only pnpm's links lead to", () => {
    const user = scratchFolder();
    installWithPnpm(join(user, '.local/share/pnpm/global/5'), version);
    expect(found(user)).toEqual(expected);
    const home = new Workspace({}, WORKER, { env: {}, userHome: user }).home();
    expect(detail(home, home.require('cordis')).skills.map(({ name }) => name)).toEqual(CREATOR_SKILLS);
  });

  it("takes the newest in npx's cache", () => {
    const user = scratchFolder();
    installInto(join(user, '.npm/_npx/a1'), '0.1.2');
    installInto(join(user, '.npm/_npx/b2'), version);
    installInto(join(user, '.npm/_npx/c3'), '0.1.3');
    expect(found(user)).toEqual(expected);
  });
});

it('prefers a newer DSH to the links that an older one left in the home', () => {
  const user = scratchFolder();
  link(packageIn(installRelease(PTC_ERA), 'dsh'), packageIn(join(user, '.dsh/profiles'), 'dsh'));
  installInto(join(user, '.npm/_npx/a1'), DECLARATIVE_ERA);
  expect(found(user).version).toBe(DECLARATIVE_ERA);
});

it("keeps to the home's links when the newer DSH would have replaced them", () => {
  const user = scratchFolder();
  link(packageIn(installRelease('0.1.2'), 'dsh'), packageIn(join(user, '.dsh/profiles'), 'dsh'));
  installInto(join(user, '.npm/_npx/a1'), PTC_ERA);
  expect(found(user).version).toBe('0.1.2');
});

it('ignores a relative folder on PATH, which would let a workspace choose', () => {
  const user = scratchFolder();
  installInto(user, PTC_ERA);
  put(join(user, 'node_modules/.bin/dsh'));
  const before = process.cwd();
  process.chdir(user);
  onTestFinished(() => process.chdir(before));
  expect(found(user, { PATH: 'node_modules/.bin' }).version).toBeUndefined();
});

describe('DSH Desktop', () => {
  const expected = { version: DECLARATIVE_ERA, ids: IDS };

  it('is found where macOS and Windows put it, and by its command', async () => {
    const [mac, windows, other] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const app = join(mac, 'Applications/DeepSeek Harness.app');
    const archive = await installDesktop(join(app, 'Contents/Resources'), DECLARATIVE_ERA);
    await installDesktop(join(windows, 'Programs/DeepSeek Harness/resources'), DECLARATIVE_ERA);
    put(join(archive, '../runtime/cli/bin/dsh'));
    link(join(archive, '../runtime/cli/bin/dsh'), join(other, 'bin/dsh'));
    expect(found(mac)).toEqual(expected);
    expect(found(other, { LOCALAPPDATA: windows })).toEqual(expected);
    expect(found(other, { PATH: join(other, 'bin') })).toEqual(expected);
    for (const installation of [app, dirname(archive), archive, join(archive, 'dsh')])
      expect(found(other, {}, { installation })).toEqual(expected);
  });

  it.each([PTC_ERA, DECLARATIVE_ERA])('%s gives up its presets and skills to be copied', async (version) => {
    const home = new TestHome({}, { installation: await installDesktop(scratchFolder(), version) });
    expect(await home.run('createPreset', { id: 'mine', from: 'cordis' })).toMatchObject({ status: 'done' });
    const { skills, prompt } = detail(home.model, home.model.require('mine'));
    expect(prompt).toContain('Creator agent');
    expect(skills.map(({ name }) => name)).toEqual(CREATOR_SKILLS);
    expect(home.findings().filter(({ severity }) => severity !== 'information')).toEqual([]);
  });

  it('follows links inside the archive', async () => {
    const source = scratchFolder({ 'store/a/file.txt': 'text' });
    link('store/a', join(source, 'a'));
    const archive = join(scratchFolder(), 'app.asar');
    await createPackage(source, archive);
    const files = new LiveFiles();
    expect(files.read(join(archive, 'a/file.txt'))?.text).toBe('text');
    expect(files.realPath(join(archive, 'a'))).toBe(join(archive, 'store/a'));
    expect(files.list(join(archive, 'a'))).toEqual([{ name: 'file.txt', kind: 'file', isLink: false }]);
    expect(files.kind(join(archive, 'a/constructor'))).toBeUndefined();
  });

  it('is seen to update itself', async () => {
    const archive = await installDesktop(scratchFolder(), DECLARATIVE_ERA);
    const { workspace } = new TestHome({}, { installation: archive });
    workspace.files.watch(() => {});
    onTestFinished(() => workspace.files.close());
    expect(workspace.status.release).toBe(DECLARATIVE_ERA);
    renameSync(await installDesktop(scratchFolder(), '0.2.2'), archive);
    await vi.waitFor(() => expect(workspace.status.release).toBe('0.2.2'), 30_000);
  });

  it('is no installation when its archive is damaged', () => {
    const resources = scratchFolder({ 'app.asar': 'not an archive at all' });
    const { problems } = new TestHome({}, { installation: resources }).workspace.status;
    expect(problems).toEqual([expect.stringContaining('no DSH installation')]);
  });
});
