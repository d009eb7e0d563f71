import { expect, it } from 'vitest';
import { offeredPlugins } from '../../server/src/release/offers';
import { done } from '../support/forms';
import { TestHome } from '../support/home';
import { askDsh } from '../support/oracle';

/** Adds each module to a new preset, and mounts those that were not refused. */
async function addEach(from, choose) {
  const home = TestHome.withDsh();
  const added = new Map();
  const refusals = [];
  for (const module of choose(home.model.setup.catalog)) {
    const id = `p${added.size}`;
    if (!home.model.preset(id)) await done(home, 'createPreset', { id, from });
    const { status, message } = await home.run('addRow', { preset: id, module });
    if (status === 'done') added.set(id, module);
    else refusals.push(message);
  }
  const { presets } = await askDsh(home.directory, [...added.keys()]);
  const failures = presets.filter(
    ({ id, failure, rows }) =>
      failure ||
      rows.some(({ error }) => error) ||
      !rows.some(({ name, state }) => name === added.get(id) && state === 'active'),
  );
  expect(failures.map(({ id, failure }) => [added.get(id), failure?.message])).toEqual([]);
  return { mounted: presets.length, refusals };
}

const offered = (catalog) => offeredPlugins(catalog, true).map(({ name }) => name);

it('each plugin of the catalog mounts beside a persona, or is refused', async () => {
  const { mounted, refusals } = await addEach(undefined, ({ plugins }) => Object.keys(plugins));
  expect(mounted).toBeGreaterThan(45);
  const usual = /host already runs|machinery|library|not installed|needs values|already has dsh-persona/;
  expect(refusals.filter((message) => !usual.test(message))).toEqual([]);
});

it('each plugin on offer mounts in a copy of standard, unless it has the like', async () => {
  const { mounted, refusals } = await addEach('standard', offered);
  expect(mounted).toBeGreaterThan(10);
  expect(refusals.filter((message) => !/already (has|registers)|needs values/.test(message))).toEqual([]);
});
