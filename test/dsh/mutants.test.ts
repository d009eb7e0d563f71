import { it } from 'vitest';
import { PRESET, TestHome } from '../support/home';
import { expectAgreement, mutantsOf } from '../support/mutants';
import { rejectionsOf } from '../support/verdicts';

const COUNT = Number(process.env.MUTANTS ?? 24);
const SEED = Number(process.env.MUTANT_SEED ?? 1);
/** A row with the id of its group freezes DSH, which shows only as silence. */
const TIMEOUT_MS = 20_000;

it(`agrees with DSH on ${COUNT} mutants of its presets`, { timeout: 60_000 + COUNT * 5000 }, async () => {
  const mutants = mutantsOf(TestHome.withDsh(), SEED, COUNT);
  const homes = mutants.map(({ text }) => ({ [PRESET]: text }));
  const rejections = await rejectionsOf(homes, { timeoutMs: TIMEOUT_MS });
  const results = mutants.map(({ label }, index) => ({
    label,
    ours: TestHome.withDsh(homes[index])
      .findings()
      .find(({ severity }) => severity === 'error')?.message,
    theirs: rejections[index],
  }));

  expectAgreement(results, SEED);
});
