import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { Draft } from '../../server/src/edits/draft';
import { switchPresetRow } from '../../server/src/edits/operations/rows';
import { rowKeys } from '../../server/src/model/rows/row-keys';
import { SCHEMAS } from '../../server/src/yaml/dialect';
import { done } from '../support/forms';
import { PRESET, TestHome } from '../support/home';
import { DECLARATIVE_ERA } from '../support/later-release';
import { SHARED } from '../support/places';

const CORPUS = join(SHARED, 'corpus');
const presets = globSync('**/agent.cordis.yml', { cwd: CORPUS, dot: true }).toSorted();

/** What a file says, with each row's `disabled: false` taken as read. */
const meaningOf = (text) =>
  JSON.stringify(load(text, { schema: SCHEMAS.cordis }), (key, value) =>
    key === 'disabled' && value === false ? undefined : value,
  );

/** The home as it would be after a toggle, with no row taken along. */
function toggled(home, preset, row, on) {
  const draft = new Draft(home);
  switchPresetRow({ home, draft, ask: () => 'alone' }, { preset, row, on });
  return draft.home;
}

function toggleEveryRow(home, id) {
  const { mount, file } = home.require(id);
  const meaning = meaningOf(file.text);
  const switchesIn = (within) => within.require(id).mount.instances.map(({ switchedOn }) => switchedOn);
  for (const [index, key] of rowKeys(mount).entries()) {
    const { row, switchedOn } = mount.instances[index];
    const on = switchedOn === false;
    const once = toggled(home, id, key, on);
    expect(switchesIn(once), key).toEqual(switchesIn(home).with(index, on));
    const { text } = toggled(once, id, key, !on).require(id).file;
    if (row.get('disabled')?.kind === 'scalar') expect(meaningOf(text), key).toBe(meaning);
    else expect(text, key).toBe(file.text);
  }
  expect(mount.instances.length).toBeGreaterThan(0);
}

it('the corpus is there', () => expect(presets.length).toBeGreaterThan(40));

describe.each(presets)('%s', (name) => {
  const files = () => ({ [PRESET]: readFileSync(join(CORPUS, name)) });

  it('has each row back after two toggles', () => toggleEveryRow(new TestHome(files()).model, 'mine'));

  it('has them back as a declaration too', async () => {
    const home = new TestHome(files(), { target: DECLARATIVE_ERA });
    await done(home, 'createPreset', { id: 'declared', from: 'mine' });
    toggleEveryRow(home.model, 'declared');
  });
});
