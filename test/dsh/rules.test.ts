import { expect, it } from 'vitest';
import { EXAMPLES } from '../support/examples';
import { TestHome } from '../support/home';
import { isOnePreset, mended, rejectionsOf, seriousIn } from '../support/verdicts';

// A home with a patch, or with code of its own, needs a boot to itself. `EXAMPLES=all` asks about every example.
const everyOf = ({ files }) => (isOnePreset(files) && Object.keys(files).length === 1 ? 4 : 40);
const sample = EXAMPLES.filter(
  (example, index) => example.dsh !== 'unasked' && (process.env.EXAMPLES === 'all' || index % everyOf(example) === 0),
);
const timeout = 120_000 + sample.length * 10_000;

it(`gives an error to exactly those of ${sample.length} examples that DSH rejects`, { timeout }, async () => {
  const rejections = await rejectionsOf(sample.map(({ files }) => files));
  const disagreements = sample.flatMap(({ title, files, dsh }, index) => {
    const error = TestHome.withDsh(files)
      .findings()
      .find(({ severity }) => severity === 'error');
    const agrees = dsh === 'rejects' ? !error && rejections[index] : !error === !rejections[index];
    return agrees ? [] : { title, ours: error?.message, theirs: rejections[index] };
  });
  expect(disagreements).toEqual([]);
});

it('mends examples so that DSH accepts them', { timeout }, async () => {
  const fixed = new Map();
  for (const { title, files } of sample) {
    const home = TestHome.withDsh(files);
    if (!seriousIn(home).some(({ fixes }) => fixes.length > 0)) continue;
    const after = await mended(home);
    if (seriousIn(home).length === 0) fixed.set(title, after);
  }
  expect(fixed.size).toBeGreaterThan(sample.length / 4);
  const rejections = await rejectionsOf([...fixed.values()]);
  expect(
    [...fixed.keys()].flatMap((title, index) => (rejections[index] ? `${title}: ${rejections[index]}` : [])),
  ).toEqual([]);
});
