import { execSync } from 'node:child_process';
import { cpSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AdmZip from 'adm-zip';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { VSIX } from '../../scripts/tools/vsix';
import { expand, scratchFolder } from '../support/home';
import { LspClient } from '../support/lsp';
import { ROOT } from '../support/places';

// npm needs the user's own configuration and cache. DSH_HOME is still a scratch folder.
const env = { ...process.env, HOME: process.env.TEST_REAL_HOME, USERPROFILE: process.env.TEST_REAL_HOME };
const shell = (command, cwd) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const project = () =>
  scratchFolder({
    'package.json': '{}',
    'p/agent.cordis.yml': "-   name: '~tool-web'\n    config: { fetchh: true }\n",
  });

async function expectWorking(command, folder, installed) {
  expect(shell(`${command} --version`, folder).trim()).toBe(version);
  const found = JSON.parse(shell(`${command} check p --target 0.1.0-rc.8 --format json`, folder));
  expect(found.map(({ rule }) => rule)).toEqual(['config-unknown-key']);
  for (const name of ['dist/probe.js', 'dist/THIRD-PARTY-NOTICES.txt', 'docs/rules.md', 'l10n/bundle.l10n.ru.json'])
    expect(existsSync(join(installed, name)), name).toBe(true);

  const client = await new LspClient().start([join(installed, 'dist/cli.js'), 'lsp', '--stdio']);
  const path = join(folder, 'p/agent.cordis.yml');
  client.open(path);
  client.apply({
    changes: { [client.document(path).uri]: await client.ask('formatting', path, { options: { tabSize: 2 } }) },
  });
  client.stop();
  expect(client.document(path).getText()).toBe(expand("- name: '~tool-web'\n  config: { fetchh: true }\n"));
}

/** The files that a commit would hold, so that packing here does not rebuild `dist/` under the other tests. */
function copyOfSources() {
  const copy = scratchFolder();
  const names = shell('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0');
  for (const name of names.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, name), join(copy, name));
  return copy;
}

async function expectInstalls(specifier) {
  const folder = project();
  shell(`npm install --no-audit --no-fund --prefer-offline "${specifier}"`, folder);
  await expectWorking('npx --no-install dsh-preset', folder, join(folder, 'node_modules/dsh-preset-ide'));
}

test('the .vsix is under 2 MB, and holds a working server', async () => {
  expect(statSync(VSIX).size).toBeLessThan(2_000_000);
  const folder = project();
  new AdmZip(VSIX).extractAllTo(folder);
  await expectWorking('node extension/dist/cli.js', folder, join(folder, 'extension'));
});

test('the npm tarball installs', async () => {
  const copy = copyOfSources();
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  shell('npm pack --silent', copy);
  await expectInstalls(join(copy, `dsh-preset-ide-${version}.tgz`));
});

test('a git URL installs', async () => {
  const copy = copyOfSources();
  shell('git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm test', copy);
  await expectInstalls(`git+${pathToFileURL(copy).href}`);
});
