import { readFileSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { afterEach, expect, test, vi } from 'vitest';
import { UserCache } from '../../server/src/disk/user-cache';
import { PRESET, scratchFolder, TestHome } from '../support/home';

function cacheIn(folder) {
  for (const name of ['XDG_CACHE_HOME', 'LOCALAPPDATA', 'HOME']) vi.stubEnv(name, folder);
  return () => globSync('**', { cwd: folder, absolute: true, dot: true });
}

afterEach(() => vi.unstubAllEnvs());

test('an entry reads back under its own key only, and old ones make way', () => {
  const entries = cacheIn(scratchFolder());
  const cache = new UserCache('test', 2);
  cache.write('ключ', Buffer.from('a'));
  expect([cache.read('ключ')?.toString(), cache.read('other')]).toEqual(['a', undefined]);
  for (const key of ['b', 'c']) cache.write(key, Buffer.from(key));
  expect(entries()).toHaveLength(2);
});

test('the command line runs with a damaged cache of its code, and with none that it can write', () => {
  const entries = cacheIn(scratchFolder());
  const home = new TestHome({ [PRESET]: '[]' });
  const result = home.cli('list');
  expect(result.stdout).toContain('mine');
  expect(entries()).toHaveLength(1);
  for (const path of entries()) writeFileSync(path, readFileSync(path).fill(7, 1000, 100_000));
  expect(home.cli('list')).toEqual(result);
  cacheIn(home.path(PRESET));
  expect(home.cli('list')).toEqual(result);
});
