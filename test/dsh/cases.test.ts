import { expect, it } from 'vitest';
import { CASES, expectVerdict } from '../support/cases';
import { TestHome } from '../support/home';
import { mended, rejectionsOf, seriousIn } from '../support/verdicts';

it.each(CASES)('gives one verdict, on the right lines: $name', (item) => {
  expectVerdict(TestHome.withDsh(item.files), item);
});

it('leaves each case that has a quick fix without faults, and DSH accepts it', async () => {
  const fixed = new Map();
  const unfixable = [];
  for (const { name, files } of CASES.filter(({ verdict }) => verdict !== 'ok')) {
    const home = TestHome.withDsh(files);
    if (seriousIn(home)[0].fixes.length === 0) unfixable.push(name);
    else {
      fixed.set(name, await mended(home));
      expect(seriousIn(home).map(({ message }) => `${name}: ${message}`)).toEqual([]);
    }
  }
  // Only their authors know what these should say.
  expect(unfixable).toEqual(['package-typo', 'skill-without-description']);
  const rejections = await rejectionsOf([...fixed.values()]);
  expect(
    [...fixed.keys()].flatMap((name, index) => (rejections[index] ? `${name}: ${rejections[index]}` : [])),
  ).toEqual([]);
});
