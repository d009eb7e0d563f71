import { describe, expect, it } from 'vitest';
import { DECLARED_CASES, expectVerdict } from '../support/cases';
import { INSTALLATIONS, openHome } from '../support/installations';
import { mended, seriousIn } from '../support/verdicts';

const labelled = INSTALLATIONS.filter(({ version }) => DECLARED_CASES.some(({ release }) => release === version));

describe.each(labelled)('on DSH $version', (installation) => {
  const cases = DECLARED_CASES.filter(({ release }) => release === installation.version);

  it.each(cases)('gives the labelled verdict: $name', async (item) => {
    expectVerdict(await openHome(installation, item.files), item);
  });

  it('leaves no error or warning after the quick fix of each case that has one', async () => {
    let fixedCount = 0;
    for (const { name, files } of cases) {
      const home = await openHome(installation, files);
      if (!seriousIn(home)[0]?.fixes.length) continue;
      await mended(home);
      expect.soft(seriousIn(home).map(({ message }) => `${name}: ${message}`)).toEqual([]);
      fixedCount++;
    }
    expect(fixedCount).toBeGreaterThan(0);
  });
});
