import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { GENERATED_PAGES } from '../../scripts/docs/pages';
import { ROOT } from '../support/places';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

test.each(Object.keys(GENERATED_PAGES))('%s is what `npm run generate:docs` writes', (name) => {
  expect(read(name)).toBe(GENERATED_PAGES[name]());
});

test('every link in the manual leads to a file, and the README lists every page', () => {
  const pages = globSync(['*.md', 'docs/*.md'], { cwd: ROOT });
  const linksIn = (name) =>
    [...read(name).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(name), target));
  expect(pages.flatMap(linksIn).filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
  expect(linksIn('README.md')).toEqual(
    expect.arrayContaining(globSync('docs/*.md', { cwd: ROOT }).map((name) => join(name))),
  );
});
