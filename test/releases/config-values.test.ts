import { it } from 'vitest';
import { servicesOf } from '../../server/src/release/catalog';
import { choicesOf, keysOf } from '../../server/src/schema/schema';
import { collectVerdicts } from '../support/declared-verdicts';
import { DECLARING_INSTALLATIONS, openHome } from '../support/installations';
import { createPicker, expectAgreement } from '../support/mutants';

const COUNT = Number(process.env.MUTANTS ?? 40);
const SEED = Number(process.env.MUTANT_SEED ?? 1);
const VALUES = {
  number: [-1, 0, 0.5, 1, 2, 7.5, 100, 2 ** 31, 1e12],
  string: ['', ' ', 'text', 'two words'],
  array: [[], ['text'], ['text', 'text'], [1]],
};

// Mutants of the built-in presets change only the few keys that those set. These set any key of any of their plugins.
it.each(DECLARING_INSTALLATIONS)(`agrees with DSH $version on ${COUNT} config values`, async (installation) => {
  const home = await openHome(installation);
  const pick = createPicker(SEED);
  const keys = Object.entries(home.model.setup.catalog.plugins)
    .filter(([name, { plane }]) => plane === 'preset' && !name.includes('pwsh') && name.startsWith('@deepseek-ai/'))
    .flatMap(([name, plugin]) =>
      Object.entries(keysOf(plugin.config)).map(([key, schema]) => ({ name, plugin, key, schema })),
    );
  const samples = Array.from({ length: COUNT }, () => {
    const { name, plugin, key, schema } = pick(keys);
    const value = pick(VALUES[schema.type] ?? [...choicesOf(schema), 'text']);
    const isolate = Object.fromEntries(['terminals', ...servicesOf(plugin)].map((service) => [service, true]));
    const rows = [{ name: '@deepseek-ai/dsh-terminal' }, { name, config: { ...plugin.example, [key]: value } }];
    const text = `- ${JSON.stringify({ name: 'cordis:group', group: true, isolate, config: rows })}\n`;
    return { label: `${name} ${key}: ${JSON.stringify(value)}`, text };
  });
  expectAgreement(await collectVerdicts(installation, home, samples), SEED);
});
