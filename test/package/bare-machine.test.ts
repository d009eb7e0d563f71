import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/home';
import { ROOT } from '../support/places';

describe.runIf(process.platform === 'linux')('with an empty cache and nothing on PATH', () => {
  const checkout = scratchFolder();
  beforeAll(() => {
    for (const name of ['scripts', 'examples', 'package.json'])
      cpSync(join(ROOT, name), join(checkout, name), { recursive: true });
    for (const name of ['node_modules', 'server', 'data']) symlinkSync(join(ROOT, name), join(checkout, name));
  });
  const run = (...args) =>
    spawnSync(process.execPath, ['--import', 'tsx', ...args], {
      cwd: checkout,
      env: { HOME: checkout, PATH: checkout },
      encoding: 'utf8',
    });

  test('`npm start` says in one line what it needs', () => {
    expect(run('scripts/start.ts')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^There is no desktop VS Code .* code-server is needed\. .*micromamba.*\n$/),
    });
  });

  test('`npm test` names the tests that cannot run and all that they need, first and last', () => {
    const { status, stderr } = run('scripts/test.ts', 'editor');
    const notice = /The "editor" tests cannot run:\n( {2}Node .*\n)? {2}code-server is .*\n {2}Chromium is .*\n/.source;
    expect(stderr).toMatch(new RegExp(`^${notice}[^]*${notice}$`));
    expect(status).toBe(1);
  });
});
