import { it } from 'vitest';
import { collectVerdicts } from '../support/declared-verdicts';
import { DECLARING_INSTALLATIONS, openHome } from '../support/installations';
import { expectAgreement, mutantsOf } from '../support/mutants';

const COUNT = Number(process.env.MUTANTS ?? 40);
const SEED = Number(process.env.MUTANT_SEED ?? 1);

it.each(DECLARING_INSTALLATIONS)(
  `agrees with DSH $version on ${COUNT} mutants of its presets`,
  async (installation) => {
    const home = await openHome(installation);
    const mutants = mutantsOf(home, SEED, COUNT);
    expectAgreement(await collectVerdicts(installation, home, mutants), SEED);
  },
);
