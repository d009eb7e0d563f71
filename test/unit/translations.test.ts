import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { LANGUAGES, sourceMessages } from '../../scripts/tools/messages';
import { sentences } from '../../server/src/base/sentences';
import { PRESET, TestHome } from '../support/home';
import { ROOT } from '../support/places';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const labels = JSON.parse(read('package.nls.json'));
const messages = Object.fromEntries(sourceMessages().map((message) => [message, message]));
/** What a translation must keep: placeholders, and links to commands. */
const fixedParts = (text) => [...new Set(text.match(/\{\d+\}|\(command:[\w.]+\)/g))].toSorted();
const SCRIPTS = { 'zh-cn': ['zh_CN.UTF-8', /\p{Script=Han}/u], ru: ['ru_RU.UTF-8', /\p{Script=Cyrillic}/u] };

afterEach(() => vi.unstubAllEnvs());

test('the manifest uses exactly the labels that there are', () => {
  const used = new Set(
    read('package.json')
      .match(/(?<=")%[\w.-]+%(?=")/g)
      .map((key) => key.slice(1, -1)),
  );
  expect([...used].toSorted()).toEqual(Object.keys(labels).toSorted());
});

describe.each(LANGUAGES)('%s', (language) => {
  test.each([
    [`l10n/bundle.l10n.${language}.json`, messages],
    [`package.nls.${language}.json`, labels],
  ])('%s has every string, with its placeholders; see `npm run generate:translations`', (name, english) => {
    const translated = JSON.parse(read(name));
    expect(Object.keys(english).filter((key) => !translated[key])).toEqual([]);
    expect(Object.keys(translated).filter((key) => !(key in english))).toEqual([]);
    expect(
      Object.keys(english).filter((key) => fixedParts(english[key]).join() !== fixedParts(translated[key]).join()),
    ).toEqual([]);
  });

  test('the command line speaks it', () => {
    const [locale, script] = SCRIPTS[language];
    vi.stubEnv('LC_ALL', locale);
    const home = new TestHome({ [PRESET]: '- name: @a' });
    expect(JSON.parse(home.cli('check', '--format', 'json').stdout)).toMatchObject([
      { rule: 'yaml-syntax', message: expect.stringMatching(script) },
    ]);
    expect(home.cli('--help').stdout.split('\n')[0]).toMatch(script);
    expect(home.cli('help', 'check').stdout).not.toMatch(/choices|default|\[options\]|Usage|Options/);
  });
});

test('sentences are joined with a space, except in Chinese', () => {
  expect(sentences('One.', undefined, false, '', 'Two.')).toBe('One. Two.');
  expect(sentences('\u001B[32m一。\u001B[39m', '二。', 'three', '四。')).toBe('\u001B[32m一。\u001B[39m二。three 四。');
  vi.stubEnv('LC_ALL', 'zh_CN.UTF-8');
  const home = new TestHome();
  expect(home.cli('new', 'mine').stdout + home.cli('check').stdout).toMatch(/^([^。\n]+。[^ ].*。\n){2}$/);
});
