import { appendFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expand, PRESET, TestHome } from '../support/home';
import { LspClient } from '../support/lsp';

const TYPO = "- name: '~tool-fss'\n";
const NO_WATCHERS = `require('node:fs').watch = () => { throw Object.assign(new Error(), { code: 'ENOSPC' }); };`;

/** Follows the disk as the language server does, looking at the home again after each change. */
function watched(home) {
  const look = () => home.findings().map(({ rule }) => rule);
  let rules;
  home.workspace.files.watch(() => (rules = look()));
  onTestFinished(() => home.workspace.files.close());
  rules = look();
  return () => expect.poll(() => rules, { timeout: 10_000 });
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

describe.skipIf(process.platform === 'win32')('a link', () => {
  test.each([PRESET, '.agent-presets'])('is followed while its target comes and goes: %s', async (name) => {
    const [home, elsewhere] = [new TestHome(), new TestHome()];
    link(elsewhere.path(name), home.path(name));
    const rules = watched(home);
    for (let round = 0; round < 2; round++) {
      elsewhere.write(PRESET, TYPO);
      await rules().toContain('module-not-found');
      rmSync(elsewhere.directory, { recursive: true });
      await rules().not.toContain('module-not-found');
    }
  });

  test('to a package may lose its target after it was looked at', () => {
    const home = new TestHome({
      [PRESET]: '- name: linked\n',
      'linked/package.json': '{ "name": "linked" }',
      'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["linked"] } } }',
    });
    link(home.path('linked'), home.path('profiles/web/node_modules/linked'));
    home.findings();
    rmSync(home.path('linked'), { recursive: true });
    home.workspace.files.refresh([home.path('linked')]);
    expect(home.findings().map(({ rule }) => rule)).toContain('profile-bundle');
  });
});

test('a file in the place of a folder may change, and then make way for it', async () => {
  const home = new TestHome({ '.agent-presets': '', 'settings.yaml': '' });
  const rules = watched(home);
  appendFileSync(home.path('.agent-presets'), 'a');
  appendFileSync(home.path('settings.yaml'), '- a');
  await rules().toContain('settings-value');
  rmSync(home.path('.agent-presets'));
  mkdirSync(dirname(home.path(PRESET)), { recursive: true });
  appendFileSync(home.path(PRESET), expand(TYPO));
  await rules().toContain('module-not-found');
});

test('the server says once that the system has no watchers left, and goes on checking', async () => {
  const home = new TestHome({ [PRESET]: TYPO, 'no-watchers.cjs': NO_WATCHERS });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(home.path('no-watchers.cjs'))}` };
  const client = await LspClient.ours(home, {}, { env });
  onTestFinished(() => client.stop());
  expect(await client.nextDiagnostics(home.path(PRESET))).toMatchObject([{ code: 'module-not-found' }]);
  expect(client.messages).toEqual([expect.stringContaining('no file watchers left')]);
});
