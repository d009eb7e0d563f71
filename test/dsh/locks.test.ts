import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PRESET, TestHome } from '../support/home';
import { DSH } from '../support/places';

test("no update is lost between our writer and DSH's own, which holds its lock from a read to a write", async () => {
  const library = join(DSH, 'node_modules/@deepseek-ai/dsh-atomic-write/lib/index.js');
  const { withFileLock, writeFileAtomic } = await import(pathToFileURL(library).href);
  const home = new TestHome({ [PRESET]: '[]', 'settings.yaml': 'a: 1\n' });
  const path = home.path('settings.yaml');
  let ours;
  await withFileLock(path, async () => {
    const text = readFileSync(path, 'utf8');
    ours = home.run('setDefault', { preset: 'mine' });
    await expect.poll(() => home.read('.preset-ide/lock'), { timeout: 30_000, interval: 5 }).toBeDefined();
    await delay(50);
    await writeFileAtomic(path, `${text}b: 2\n`, { mode: 0o600 });
  });
  expect(await ours).toMatchObject({ status: 'done' });
  expect(home.read('settings.yaml')).toBe('a: 1\nb: 2\nagent-presets:\n  default: mine\n');
});
