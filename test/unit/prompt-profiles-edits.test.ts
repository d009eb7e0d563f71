import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { libraryOf } from '../../server/src/model/prompt-profiles/library';
import { moveBelow, outlineOf, spotOf } from '../../server/src/model/prompt-profiles/placement';
import { SourceFile } from '../../server/src/yaml/source-file';
import {
  inserts,
  mainRow,
  override,
  patchOf,
  PLUGIN,
  profile,
  promptHome,
  section,
  workspaceList,
} from '../support/companions';
import { PATCH, TestHome } from '../support/home';

const tone = section('tone', 'Be brief.');
const tests = section('tests');
const work = profile('work', ['tone', 100, 'inherit'], ['tests', 200, 'inherit']);
const house = { ...section('house'), id: 'house-row', config: { id: 'house', title: 'House', body: 'Ours.' } };
const bundled = [house];
const S = { kind: 'section' };
const P = { kind: 'profile' };
const [ID_A, ID_B] = ['11111111-1111-4111-8111-111111111111', '22222222-2222-4222-8222-222222222222'];

const entriesOf = (home) => new SourceFile('', home.read(PATCH)).yaml.root.value;
const refs = (...list) => override(work, profile('work', ...list).config);
const library = (home) => libraryOf(home.model.host);

describe("the contract's table of edits", () => {
  const base = inserts(tone, tests, work);
  const off = { id: 'house-row', name: house.name, disabled: true };
  // prettier-ignore
  it.each([
    ['create appends an insert', [], 'createPromptEntry', { ...S, id: 'tone', title: 'Tone', body: 'Be brief.' }, inserts(tone)],
    ['create adds the prefix once', [], 'createPromptEntry', { ...S, id: 'prompt-section-tone', title: 'Tone', body: 'Be brief.' }, inserts(tone)],
    ['create drops all up to a colon', [], 'createPromptEntry', { ...S, id: 'a:b:tone', title: 'Tone', body: 'Be brief.' }, inserts(tone)],
    ['a blank title becomes Section', [], 'createPromptEntry', { ...S, id: 'a', title: ' ' }, inserts(section('a', '', { title: 'Section' }))],
    ['a blank title becomes Profile', [], 'createPromptEntry', { ...P, id: 'a' }, inserts(override(profile('a'), { title: 'Profile' }))],

    ['an edit appends a complete override', base, 'editPromptEntry', { ...S, id: 'tone', body: 'New.' }, [...base, override(tone, { body: 'New.' })]],
    ['an edit goes to the live override', [...base, override(tone, { body: 'B' })], 'editPromptEntry', { ...S, id: 'tone', title: 'T' }, [...base, override(tone, { body: 'B', title: 'T' })]],
    ['an edit goes to the last of two', [...base, override(tone, { body: 'B' }), override(tone, { body: 'C' })], 'editPromptEntry', { ...S, id: 'tone', body: 'D' }, [...base, override(tone, { body: 'B' }), override(tone, { body: 'D' })]],
    ['an edit uses a bare row that has no config', [...base, { id: tone.id, disabled: false }], 'editPromptEntry', { ...S, id: 'tone', body: 'D' }, [...base, { id: tone.id, disabled: false, config: { ...tone.config, body: 'D' } }]],
    ['the inherited value removes the override', [...base, override(tone, { body: 'B' })], 'editPromptEntry', { ...S, id: 'tone', body: 'Be brief.' }, base],
    ['and leaves what else the entry says', [...base, { ...override(tone, { body: 'B' }), disabled: true }], 'editPromptEntry', { ...S, id: 'tone', body: 'Be brief.' }, [...base, { id: tone.id, name: tone.name, disabled: true }]],
    ["a bundle's section is overridden", [], 'editPromptEntry', { ...S, id: 'house', body: 'Mine.' }, [override(house, { body: 'Mine.' })]],
    ["a profile's title", base, 'editPromptEntry', { ...P, id: 'work', title: 'W' }, [...base, override(work, { title: 'W' })]],
    ['the default', base, 'setDefaultPromptProfile', { id: 'work' }, [...base, mainRow({ default: work.id })]],
    ['no default is the inherited value', [...base, mainRow({ default: work.id })], 'setDefaultPromptProfile', { id: '' }, base],
    ['a choice for a workspace', base, 'choosePromptProfile', { workspace: '/p', id: 'work' }, [...base, mainRow({ lastByWorkspace: { '/p': work.id } })]],
    ['None for a workspace', base, 'choosePromptProfile', { workspace: '/p', id: '' }, [...base, mainRow({ lastByWorkspace: { '/p': '' } })]],

    ['delete removes the insert and every override', [...inserts(tone, tests), override(tone, { body: 'B' }), { id: tone.id, disabled: true }], 'removePromptEntry', { ...S, id: 'tone' }, inserts(tests)],
    ['delete keeps an insert that has more', [{ insert: [tone, tests] }], 'removePromptEntry', { ...S, id: 'tone' }, inserts(tests)],
    ['delete of the last row leaves a list', inserts(tone), 'removePromptEntry', { ...S, id: 'tone' }, []],
    ["delete turns a bundle's row off", [], 'removePromptEntry', { ...S, id: 'house' }, [off]],
    ['on its last bare row', [override(house, { body: 'B' })], 'removePromptEntry', { ...S, id: 'house' }, [{ ...override(house, { body: 'B' }), disabled: true }]],
    ['which can be turned on again', [off], 'switchPromptEntry', { ...S, id: 'house', on: true }, [{ ...off, disabled: false }]],
    ['deleting a section leaves its references', base, 'removePromptEntry', { ...S, id: 'tone' }, inserts(tests, work)],
    ['deleting a profile forgets it', [mainRow({ default: work.id, lastByWorkspace: { '/a': work.id, '/b': '' } }), ...base], 'removePromptEntry', { ...P, id: 'work' }, [mainRow({ lastByWorkspace: { '/b': '' } }), ...inserts(tone, tests)]],
    ['even where that removes an entry above it', [mainRow({ default: work.id }), ...base], 'removePromptEntry', { ...P, id: 'work' }, inserts(tone, tests)],

    ['duplicate takes the live text', [...inserts(tone), override(tone, { body: 'B' })], 'duplicatePromptEntry', { ...S, id: 'tone', to: 'two' }, [...inserts(tone), override(tone, { body: 'B' }), ...inserts(section('two', 'B', { title: 'Tone (copy)' }))]],
    ['duplicate a profile', base, 'duplicatePromptEntry', { ...P, id: 'work', to: 'two' }, [...base, ...inserts(override(profile('two'), { title: 'Work (copy)', sections: work.config.sections }))]],

    ['add: the highest order plus 100', base, 'addPromptReference', { profile: 'work', section: 'tone' }, [...base, refs(['tone', 100, 'inherit'], ['tests', 200, 'inherit'], ['tone', 300, 'inherit'])]],
    ['add: from at least 0', inserts(tone, profile('work', ['tone', -500])), 'addPromptReference', { profile: 'work', section: 'tone' }, [...inserts(tone, profile('work', ['tone', -500])), refs(['tone', -500], ['tone', 100, 'inherit'])]],
    ['move: the row above plus 1', base, 'changePromptReference', { profile: 'work', section: 'tone', below: 'tests' }, [...base, refs(['tone', 201, 'inherit'], ['tests', 200, 'inherit'])]],
    ['move: under an anchor', base, 'changePromptReference', { profile: 'work', section: 'tone', below: 'tool:bash' }, [...base, refs(['tone', 1001, 'inherit'], ['tests', 200, 'inherit'])]],
    ['move: to the top', base, 'changePromptReference', { profile: 'work', section: 'tests', below: null }, [...base, refs(['tone', 100, 'inherit'], ['tests', -1001, 'inherit'])]],
    ['type an order and pick a scope', base, 'changePromptReference', { profile: 'work', section: 'tests', order: 2.5, scope: 'main-only' }, [...base, refs(['tone', 100, 'inherit'], ['tests', 2.5, 'main-only'])]],
    ['remove a reference', base, 'removePromptReference', { profile: 'work', section: 'tone' }, [...base, refs(['tests', 200, 'inherit'])]],
    ['remove one of two dangling references', inserts(work), 'removePromptReference', { profile: 'work', section: 'tone' }, [...inserts(work), refs(['tests', 200, 'inherit'])]],
  ])('%s', async (_name, before, operation, args, after) => {
    const home = promptHome(patchOf(before), { bundled });
    expect(await home.run(operation, args)).toMatchObject({ status: 'done' });
    expect(entriesOf(home)).toEqual(after);
  });

  const homePatch = (...entries) => ({ 'cordis.patch.yml': patchOf(entries) });
  // prettier-ignore
  it.each([
    ['a row id that is in the file', [{ id: 'prompt-section-x', disabled: true }], 'createPromptEntry', { ...S, id: 'x' }, /is taken/],
    ['a registered config.id', inserts({ ...tone, id: 'other' }), 'createPromptEntry', { ...S, id: 'tone' }, /is taken/],
    ['a token outside the pattern', [], 'createPromptEntry', { ...S, id: 'My Tone' }, /cannot be used/],
    ['a row that the home patch overrides', base, 'editPromptEntry', { ...S, id: 'tone', body: 'x' }, /after the profile does/, homePatch(override(tone, { body: 'H' }))],
    ['a row that the home patch inserts', [], 'removePromptEntry', { ...S, id: 'tone' }, /after the profile does/, homePatch(...inserts(tone))],
    ['a blank title', base, 'editPromptEntry', { ...P, id: 'work', title: ' ' }, /cannot be blank/],
    ['a profile with an unresolved reference', inserts(tone, work), 'changePromptReference', { profile: 'work', section: 'tone', order: 5 }, /prompt-section-tests", which does not exist/],
    ["renaming a bundle's section", [], 'renamePromptEntry', { ...S, id: 'house', to: 'x' }, /keeps its id/],
    ['renaming to a taken id', base, 'renamePromptEntry', { ...S, id: 'tone', to: 'tests' }, /is taken/],
    ['an unknown scope', base, 'addPromptReference', { profile: 'work', section: 'tone', scope: 'main' }, /no scope "main"/],
    ['an unknown section', base, 'addPromptReference', { profile: 'work', section: 'prompt-section-tome' }, /Did you mean "prompt-section-tone"/],
    ['an unclear reference', inserts(tone, profile('work', ['tone', 1], ['tone', 2])), 'removePromptReference', { profile: 'work', section: 'tone' }, /index: 0, 1/],
    ['a default that is off', [...base, { id: work.id, disabled: true }], 'setDefaultPromptProfile', { id: 'work' }, /does not run/],
    ['text that changed meanwhile', base, 'editPromptEntry', { ...S, id: 'tone', body: 'Mine.', was: { body: 'Older.' } }, /changed elsewhere/],
    ['a config that is a script', [...base, { id: 'prompt-profiles', config: { __jsExpr: 'load()' } }], 'setDefaultPromptProfile', { id: 'work' }, /by hand/],
  ])('refuses %s', async (_name, before, operation, args, message, files) => {
    const home = promptHome(patchOf(before), { bundled, files });
    const snapshot = home.snapshot();
    expect(await home.run(operation, args)).toMatchObject({ status: 'refused', message: expect.stringMatching(message) });
    expect(home.snapshot()).toEqual(snapshot);
  });

  it('refuses a row that an overlay overrides', async () => {
    const overlay = new TestHome({ 'extra.yml': patchOf(override(tone, { body: 'O' })) }).path('extra.yml');
    const home = promptHome(patchOf(base), { options: { patches: [overlay] } });
    expect((await home.run('editPromptEntry', { ...S, id: 'tone', body: 'x' })).message).toContain(overlay);
  });

  it('writes a new row in block style with a random token, into a file that was missing', async () => {
    const home = promptHome(undefined);
    await home.run('createPromptEntry', { ...S, title: 'Tone', body: 'One.\nTwo.\n' });
    const [{ id }] = library(home).sections.all;
    expect(id).toMatch(/^prompt-section-[0-9a-f]{8}$/);
    expect(home.read(PATCH)).toBe(`- insert:
    - id: ${id}
      name: '${PLUGIN}/section'
      config:
        id: ${id}
        title: Tone
        body: |
          One.
          Two.
`);
  });

  it('leaves the comments above a deleted entry to the next', async () => {
    const home = promptHome(`# Mine\n${patchOf(inserts(tone, tests))}`);
    await home.run('removePromptEntry', { ...S, id: 'tone' });
    expect(home.read(PATCH)).toBe(`# Mine\n${patchOf(inserts(tests))}`);
  });

  it('can take a deleted section out of its profiles too', async () => {
    const home = promptHome(patchOf(base, inserts(profile('other', ['tone', 1], ['tone', 2]))));
    await home.run('removePromptEntry', { ...S, id: 'tone' }, { references: 'unlink' });
    expect(library(home).profiles.all.map(({ references }) => references.map(({ id }) => id))).toEqual([
      [tests.id],
      [],
    ]);
  });

  it("waits for DSH's lock, and writes nothing without it", async () => {
    const home = promptHome(patchOf(base));
    writeFileSync(home.path('profiles/web/package.json.lock'), `${process.pid}\n`);
    expect((await home.run('editPromptEntry', { ...S, id: 'tone', body: 'x' })).message).toContain('package.json.lock');
    expect(home.read(PATCH)).toBe(patchOf(base));
  });

  it('asks before it adds a row that would stop DSH from starting', async () => {
    const home = new TestHome();
    const { question } = await home.run('createPromptEntry', { ...S, id: 'tone' });
    expect(question.message).toMatch(/not installed.*DSH will not start.*dsh plugin --profile web add/);
    expect(home.read(PATCH)).toBeUndefined();
  });
});

describe('files as people save them', () => {
  const text = `\uFEFF# 我的
- insert: # kept
    - { id: ${tone.id}, name: "${tone.name}", config: { id: ${tone.id}, title: 语气, body: Be brief. } }
- id: ${tone.id}
  config:
    id: "${tone.id}" # same
    title: '语气'
    body: Old. # why
`.replaceAll('\n', '\r\n');

  it('changes only the value', async () => {
    const home = promptHome(text);
    await home.run('editPromptEntry', { ...S, id: 'tone', body: '简洁。', was: { body: 'Old.' } });
    expect(home.read(PATCH)).toBe(text.replace('Old.', '简洁。'));
  });

  it('stores any text as it was typed', async () => {
    const home = promptHome(text);
    const piece = fc.constantFrom(
      '\n',
      '\r\n',
      ' ',
      '\t',
      '- ',
      ': ',
      ' #',
      '{{model}}',
      '!!js ',
      '"',
      "'",
      '\\',
      '语',
      '😀',
      'true',
      '---',
      'a',
    );
    for (const body of await fc.sample(
      fc.array(piece).map((pieces) => pieces.join('')),
      { seed: 7, numRuns: 60 },
    )) {
      await home.run('editPromptEntry', { ...S, id: 'tone', body });
      expect(library(home).sections.get(tone.id).body).toBe(body);
    }
  });
});

describe('rename', () => {
  it('changes the row, its overrides and every reference, and nothing else', async () => {
    const before = `# Mine\n${patchOf(inserts(tone, tests, work, profile('other', ['tone', 5])), override(tone, { body: 'B' }), refs(['tone', 7]))}`;
    const home = promptHome(before);
    await home.run('renamePromptEntry', { ...S, id: 'tone', to: 'voice' });
    expect(home.read(PATCH)).toBe(before.replaceAll(tone.id, 'prompt-section-voice'));
  });

  it('reaches ids that are quoted, anchored and aliased', async () => {
    const home = promptHome(`- insert:
    - { id: &id ${tone.id}, name: '${tone.name}', config: { id: *id, title: ${tone.id}, body: x } }
    - id: w
      name: '${work.name}'
      config: { id: w, title: W, sections: [{ id: *id, order: 1 }, { id: "${tone.id}", order: 2 }] }
`);
    await home.run('renamePromptEntry', { ...S, id: 'tone', to: 'voice' });
    expect(library(home).sections.all).toMatchObject([
      { key: 'prompt-section-voice', id: 'prompt-section-voice', title: tone.id },
    ]);
    expect(
      library(home)
        .profiles.get('w')
        .references.map(({ id }) => id),
    ).toEqual(Array(2).fill('prompt-section-voice'));
  });

  it("overrides a bundle's profile that names the section", async () => {
    const home = promptHome(patchOf(inserts(tone, tests)), { bundled: [work] });
    await home.run('renamePromptEntry', { ...S, id: 'tone', to: 'voice' });
    expect(entriesOf(home).at(-1)).toEqual(refs(['voice', 100, 'inherit'], ['tests', 200, 'inherit']));
  });

  it("follows a section of the home's patch into every profile of DSH", async () => {
    const other = 'profiles/headless/cordis.patch.yml';
    const files = { 'cordis.patch.yml': patchOf(inserts(tone)), [other]: patchOf(inserts(work)) };
    const home = promptHome(patchOf(inserts(work)), { files });
    await home.run('renamePromptEntry', { ...S, id: 'tone', to: 'voice' });
    for (const name of ['cordis.patch.yml', other, PATCH]) expect(home.read(name)).toContain('prompt-section-voice');
  });

  it('leaves the references with a twin that keeps the id', async () => {
    const home = promptHome(patchOf(inserts(tone, { ...tone, id: 'twin' }, tests, work)));
    await home.run('renamePromptEntry', { ...S, id: 'twin', to: 'voice' });
    expect(library(home).sections.ids).toEqual([tone.id, 'prompt-section-voice', tests.id]);
    expect(library(home).usersOf(tone.id)).toHaveLength(1);
  });

  it('follows a profile into the default and the choices', async () => {
    const before = patchOf(
      inserts(tone, tests, work),
      mainRow({ default: work.id, lastByWorkspace: { '/a': work.id } }),
    );
    const home = promptHome(before);
    await home.run('renamePromptEntry', { ...P, id: 'work', to: 'play' });
    expect(home.read(PATCH)).toBe(before.replaceAll(work.id, 'prompt-profile-play'));
  });
});

describe('choices by workspace', () => {
  const known = workspaceList({ [ID_A]: '/a' });
  const perRecord = {
    [`storages/workspace/workspaces/${ID_A}.json`]: JSON.stringify({ version: 2, record: { path: '/a' } }),
  };
  // prettier-ignore
  it.each([
    ["a listed workspace's path is written as its id", known, {}, '/a', 'work', { [ID_A]: work.id }],
    ['also where DSH keeps a file for each', perRecord, {}, '/a', 'work', { [ID_A]: work.id }],
    ['the path key that the id outranks goes', known, { '/a': work.id }, '/a', '', { [ID_A]: '' }],
    ['a folder that DSH does not list is written as a path', known, {}, '/b', 'work', { '/b': work.id }],
    ['taking a choice back removes both keys', known, { [ID_A]: '', '/a': work.id, '/b': '' }, ID_A, null, { '/b': '' }],
    ['a new choice prunes dead profiles and workspaces', known, { '/b': 'gone', [ID_B]: '', '/c': '' }, ID_A, 'work', { '/c': '', [ID_A]: work.id }],
    ['but not ids that cannot be checked', {}, { [ID_B]: '' }, ID_A, 'work', { [ID_B]: '', [ID_A]: work.id }],
    ['a path that an unknown id might outrank is refused', {}, { [ID_A]: '' }, '/a', 'work', /might outrank/],
    ['as is the id of no workspace', known, {}, ID_B, 'work', /neither the id/],
  ])('%s', async (_name, files, lastByWorkspace, workspace, id, expected) => {
    const home = promptHome(patchOf(inserts(tone, tests, work), mainRow({ lastByWorkspace })), { files });
    const result = await home.run('choosePromptProfile', { workspace, id });
    if (expected instanceof RegExp) expect(result.message).toMatch(expected);
    else expect(Object.fromEntries(library(home).choices)).toEqual(expected);
  });

  it('knows a workspace through a link to its folder', async () => {
    const home = promptHome(patchOf(inserts(tone, tests, work)));
    mkdirSync(home.path('real'));
    symlinkSync(home.path('real'), home.path('link'), 'junction');
    home.write(
      'storages/workspace.json',
      workspaceList({ [ID_A]: realpathSync(home.path('real')) })['storages/workspace.json'],
    );
    await home.run('choosePromptProfile', { workspace: home.path('link'), id: 'work' });
    expect([...library(home).choices.keys()]).toEqual([ID_A]);
  });
});

describe('moving a row', () => {
  it('always puts it right below the chosen row and leaves the others in order, whatever the ties', async () => {
    const anchors = [0, 2, 5].map((order) => ({ name: `anchor${order}`, order }));
    const orders = fc.array(fc.constantFrom(-1, 0, 0.5, 1, 2, 3, 4, 5, 6), { minLength: 1, maxLength: 6 });
    const property = fc.property(orders, fc.nat(), fc.nat(), (list, from, to) => {
      const references = list.map((order, index) => ({ order, index, label: `ref${index}` }));
      const moved = references[from % list.length];
      const others = outlineOf(references, anchors).filter((row) => row !== moved);
      const position = to % (others.length + 1);
      const { order, index } = moveBelow(references, anchors, moved, position ? spotOf(others[position - 1]) : null);
      const after = references
        .toSpliced(moved.index, 1)
        .toSpliced(index, 0, { ...moved, order })
        .map((item, place) => ({ ...item, index: place }));
      const labels = (rows) => rows.map((row) => row.label ?? row.name);
      expect(labels(outlineOf(after, anchors))).toEqual(labels(others.toSpliced(position, 0, moved)));
    });
    await fc.assert(property, { seed: 7, numRuns: 2000 });
  });

  it('settles a tie by the place in the list', async () => {
    const home = promptHome(
      patchOf(inserts(tone, tests, section('c'), profile('work', ['tone', 1], ['tests', 1], ['c', 9]))),
    );
    await home.run('changePromptReference', { profile: 'work', section: 'c', below: { section: tone.id, index: 0 } });
    expect(entriesOf(home).at(-1)).toEqual(refs(['tone', 1], ['c', 1], ['tests', 1]));
  });
});
