import { beforeAll, describe, expect, it } from 'vitest';
import { ptcCordisState } from '../../server/src/features/ptc-cordis/materialize';
import { done, problemsIn, rowsOf } from '../support/forms';
import { TestHome } from '../support/home';
import { INSTALLATIONS } from '../support/installations';

const ID = 'ptc-cordis';
const listNames = (items) => items.map(({ name }) => name).toSorted();
const listModelSkills = ({ skills }) => listNames(skills.filter(({ isForModel }) => isForModel));

describe.each(INSTALLATIONS)('$version', ({ version, directory }) => {
  const home = new TestHome({}, { installation: directory, platform: undefined });
  /** The built-in preset that has the Cordis tools in this release. */
  const getCreatorId = () => (home.model.preset('cordis') ? 'cordis' : 'ptc');
  let result;

  async function verifyPreset(id) {
    const { ok, remarks, notChecked, exact } = await home.workspace.verify(id, { timeoutMs: 120_000 });
    expect({ ok, notChecked, remarks }).toEqual({ ok: true, remarks: [] });
    return exact;
  }

  beforeAll(async () => {
    await home.workspace.learn();
    result = await done(home, 'materialize', {});
  });

  it('materialize writes a preset that has no error or warning', () => {
    expect(problemsIn(home)).toEqual([]);
    expect(ptcCordisState(home.model)).toBe('current');
    expect(home.model.isOffered(ID)).toBe(true);
    expect(result.notes.some((note) => note.includes(`In DSH ${version}, the built-in preset "ptc"`))).toBe(
      getCreatorId() === 'ptc',
    );
  });

  it('materialize keeps the disabled conditions of the built-in preset', () => {
    const listConditions = (id) =>
      home.model
        .require(id)
        .mount.instances.flatMap(({ row }) => (row.get('disabled') ? [[row.id, row.get('disabled').value]] : []));
    expect(Object.fromEntries(listConditions(ID))).toEqual(Object.fromEntries(listConditions(getCreatorId())));
  });

  it('DSH mounts it in Code Mode, with the tools and skills of the built-in preset', async () => {
    const [actual, creator] = [await verifyPreset(ID), await verifyPreset(getCreatorId())];
    const toolNames = listNames(actual.tools);
    const directToolNames = listNames(actual.tools.filter(({ isDirect }) => isDirect));
    expect(directToolNames).toContain('run_code');
    expect(directToolNames.filter((name) => name.startsWith('cordis_'))).toEqual([]);
    expect(toolNames).toContainEqual(expect.stringMatching(/^cordis_inspect/));
    expect(toolNames).toEqual(expect.arrayContaining(listNames(creator.tools)));
    expect(listModelSkills(actual)).toEqual(listModelSkills(creator));
    expect(listModelSkills(actual)).not.toEqual([]);

    const persona = home.model.require(ID).prompt.value;
    expect(toolNames).toEqual(expect.arrayContaining(persona.match(/\b(run_code|cordis_\w+|plugin_\w+)\b/g) ?? []));
    expect(/define and run plugins/.test(persona)).toBe(toolNames.includes('cordis_define'));
  });

  it('workflow: false disables only the workflow rows', async () => {
    const before = rowsOf(home, ID);
    await done(home, 'materialize', { workflow: false });
    const after = rowsOf(home, ID);
    const changedRows = Object.keys(before).filter((id) => before[id] !== after[id]);
    expect(changedRows.filter((id) => !id.includes('workflow'))).toEqual([]);
    expect(changedRows.includes('tool-workflow')).toBe('tool-workflow' in rowsOf(home, getCreatorId()));
    expect(problemsIn(home)).toEqual([]);
  });
});
