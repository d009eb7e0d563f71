import { describe, expect, it } from 'vitest';
import { ANCHORS } from '../../server/src/model/companions/prompt-profiles';
import { anchorsOf } from '../../server/src/model/prompt-profiles/anchors';
import { libraryOf } from '../../server/src/model/prompt-profiles/library';
import { placed } from '../../server/src/model/prompt-profiles/placement';
import { profileFor } from '../../server/src/model/prompt-profiles/workspaces';
import { QUERIES } from '../../server/src/workspace/queries';
import {
  inserts,
  mainRow,
  override,
  patchOf,
  profile,
  promptFiles,
  promptHome,
  sealed,
  section,
  workspaceList,
} from '../support/companions';
import { TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA, homeOn, installRelease } from '../support/later-release';

const previewOf = (home, { preset = 'standard', as = 'main', variables } = {}) =>
  QUERIES.promptProfilePreview(home.workspace, { preset, profile: 'work', as, variables });
const own = ({ sections }) => sections.filter(({ name }) => name.startsWith('prompt-profile:'));
const verdictOf = (preview) => preview.skipped[0]?.reason ?? own(preview)[0].text;

describe("the contract's table of scopes", () => {
  it.each([
    ['main', undefined, 'A'],
    ['main', 'inherit', 'A'],
    ['main', 'main-only', 'A'],
    ['main', 'subagents-only', 'subagents-only-outside-subagent'],
    ['subagent', 'inherit', 'A'],
    ['subagent', 'main-only', 'main-only-in-subagent'],
    ['subagent', 'subagents-only', 'A'],
    ['fork', 'inherit', 'A'],
    ['fork', 'main-only', 'main-only-in-subagent'],
    ['fork', 'subagents-only', 'subagents-only-outside-subagent'],
  ])('%s with %s', (as, scope, expected) => {
    const home = promptHome(patchOf(inserts(section('a', 'A'), profile('work', ['a', 1, scope]))));
    expect(verdictOf(previewOf(home, { as }))).toBe(expected);
  });
});

describe('skips, in the order that the plugin tests them', () => {
  const off = (row) => ({ ...row, disabled: true });
  it.each([
    ['scope comes before existence', [], 'subagents-only', 'subagents-only-outside-subagent'],
    ['so does an unknown scope', [], 'everyone', 'unknown-scope'],
    ['a scope named like a member of every object', [], 'constructor', 'unknown-scope'],
    ['no such section', [], undefined, 'section-not-found'],
    ['only config.id counts', [section('a', 'A', { id: 'a' })], undefined, 'section-not-found'],
    ['a row that fails its schema', [section('a', 'A', { title: undefined })], undefined, 'section-not-found'],
    ['off comes before empty', [off(section('a', ''))], undefined, 'section-disabled'],
    ['blank', [section('a', ' \n')], undefined, 'empty-body'],
    ['an unknown variable', [section('a', 'Hi {{user}}')], undefined, 'interpolation-failed'],
    ['spaces in a reference', [section('a', '{{ model }}')], undefined, 'interpolation-failed'],
    ['capitals', [section('a', '{{Model}}')], undefined, 'interpolation-failed'],
    ['triple braces', [section('a', '{{{model}}}')], undefined, 'interpolation-failed'],
    ['an opening before a later close', [section('a', '{{ and {{model}}')], undefined, 'interpolation-failed'],
    ['nothing but an empty value', [section('a', ' {{provider}} ')], undefined, 'empty-after-interpolation'],
    ['an opening that never closes is text', [section('a', 'a {{ b')], undefined, 'a {{ b'],
    ['values are not scanned again, nor is text trimmed', [section('a', ' {{model}}\n')], undefined, ' {{cwd}}\n'],
    ['the later of two rows wins', [section('a', '1'), { ...section('a', '2'), id: 'b' }], undefined, '2'],
    ['unless it is off', [section('a', '1'), off({ ...section('a', '2'), id: 'b' })], undefined, '1'],
    ['a script is not guessed at', [section('a', { __jsExpr: 'load()' })], undefined, null],
  ])('%s', (_name, rows, scope, expected) => {
    const home = promptHome(patchOf(inserts(...rows, profile('work', ['a', 1, scope]))));
    expect(verdictOf(previewOf(home, { variables: { provider: '', model: '{{cwd}}' } }))).toBe(expected);
  });

  it.each([
    [DECLARATIVE_ERA, '/here'],
    ['0.2.1', 'interpolation-failed'],
  ])('{{cwd}} on %s', (release, expected) => {
    const home = homeOn(release, promptFiles(patchOf(inserts(section('a', '{{cwd}}'), profile('work', ['a', 1])))));
    expect(verdictOf(previewOf(home, { variables: { cwd: '/here' } }))).toBe(expected);
  });
});

describe('placement', () => {
  // As the contract lists them, each with whether it is an anchor.
  const BUILT_IN =
    `harness:identity -1000, deployment:persona-prefix 0, third:party 10 no, plan:policy 500, team:policy 600,
    tools:ptc-only 800, context:file-reference 900, tool:bash 1000, tool:pwsh 1010, tool:read 1100, tool:write 1200,
    tool:edit 1300, tool:glob 1400, tool:grep 1500, tool:jobs 1600, tool:pty 1700 no, tool:web_search 2000,
    tool:web_fetch 2100, tool:lsp 2200 no, tool:session-query 2300 no, tool:goal 2400, tool:workflow 2600 no,
    tool:ralph 2700, tool:subagent 2800 no, tool:report 2900 no, tool:computer-use 3000 no, mcp-resource-servers 3100,
    tools:sdk 5000, ui:deliverable-file-references 9000, structured-output 9900 no, harness:source 10000 no,
    app:web-surface 10100, deployment:persona-suffix 10200`
      .split(/,\s+/)
      .map((line) => line.split(' '))
      .map(([name, order, no]) => ({ name, order: Number(order), isAnchor: !no }));
  const anchors = ANCHORS.map(([name, , order]) => ({ name, order }));
  const above = (order) => {
    const rows = placed(BUILT_IN, [{ order, index: 0 }], anchors);
    return rows[rows.findIndex((row) => 'index' in row) - 1]?.name;
  };

  it.each(BUILT_IN)('around $name', (builtIn) => {
    const earlier = BUILT_IN.slice(0, BUILT_IN.indexOf(builtIn)).findLast(({ isAnchor }) => isAnchor)?.name;
    expect(above(builtIn.order)).toBe(earlier);
    expect(above(builtIn.order + 0.5)).toBe(builtIn.isAnchor ? builtIn.name : earlier);
  });

  const namesOf = (references, patch = '', options = {}) => {
    const rows = inserts(section('a'), section('b'), profile('work', ...references));
    const { sections } = previewOf(promptHome(patchOf(rows) + patch), options);
    return sections.map(({ name }) => name.replace('prompt-profile:prompt-section-', '')).join(' ');
  };

  it.each([
    ['first when no anchor is lower', [['a', -1000]], /^a harness:identity/],
    ['before a built-in of the same order', [['a', 0]], /identity a deployment:persona-prefix/],
    [
      'by order, then by position',
      [
        ['a', 2],
        ['b', 1],
        ['a', 1],
      ],
      /persona-prefix b a a /,
    ],
    ['not by a plain sort', [['a', 2850]], /tool:goal a tool:workflow/],
    ['an anchor that the preset lacks does not count', [['a', 1550]], /tool:edit a tool:jobs/],
  ])('%s', (_name, references, expected) => expect(namesOf(references)).toMatch(expected));

  it('counts an anchor whose text is empty', () => {
    const patch = declaration('bare', `- { name: '~persona', config: { prefix: '' } }\n- { name: ./early.mjs }\n`);
    const plugin = `export const inject = ['systemPrompt'];
      export function apply(ctx) { ctx.systemPrompt.section({ name: 'early', order: -5, text: 'x' }); }`;
    const rows = inserts(section('a'), profile('work', ['a', 5]));
    const home = promptHome(patchOf(rows) + patch, { files: { 'profiles/web/early.mjs': plugin } });
    const names = previewOf(home, { preset: 'bare' }).sections.map(({ name }) => name);
    expect(names.slice(0, 3)).toEqual(['harness:identity', 'early', 'prompt-profile:prompt-section-a']);
  });

  it.each([
    ['  TOOL_BASH: 7,\n  HARNESS_IDENTITY: -1e3,\n  TOOL_PTY: 9', [-1000, 7]],
    ['  TOOL_BASH: BASE + 1,', anchors.map(({ order }) => order)],
  ])("takes the orders from the installed DSH's table if it can be read: %j", (table, expected) => {
    const folder = 'node_modules/@deepseek-ai/dsh-system-prompt';
    const installation = installRelease(DECLARATIVE_ERA, {
      [`${folder}/package.json`]: '{ "main": "lib/index.js" }',
      [`${folder}/lib/index.js`]: `const SECTION_ORDERS = {\n${table}\n};\n`,
    });
    expect(anchorsOf(new TestHome({}, { installation }).model.host).map(({ order }) => order)).toEqual(expected);
  });

  it('warns that a complete persona, at any depth, discards the profile', () => {
    const rows = `- name: cordis:group\n  group: true\n  config:\n    - { name: '~persona', config: { prefix: Only this., complete: true } }\n`;
    const home = promptHome(patchOf(inserts(section('a'), profile('work', ['a', 1]))) + declaration('whole', rows));
    const preview = previewOf(home, { preset: 'whole' });
    expect(preview).toMatchObject({ text: 'Only this.', warnings: [expect.stringContaining('complete: true')] });
    expect(own(preview)).toMatchObject([{ status: 'discarded' }]);
    expect(previewOf(home).warnings).toEqual([]);
  });
});

describe('which profile a session gets', () => {
  const [A, B] = ['prompt-profile-a', 'prompt-profile-b'];
  it.each([
    ['no key: the default', A, {}, A],
    ['an empty default', '', {}, undefined],
    ['an unknown default', 'gone', {}, undefined],
    ['a known id wins', A, { '/cwd': B }, B],
    ['an empty choice is none', A, { '/cwd': '' }, undefined],
    ['an unknown id falls to the default, not to the next key', A, { owner: 'gone', '/cwd': B }, A],
    ['the owner outranks the workspace at the cwd', '', { at: A, owner: B }, B],
    ['which outranks the path', '', { '/cwd': A, at: '' }, undefined],
    ['only config.id counts', 'a', {}, undefined],
  ])('%s', (_name, fallback, lastByWorkspace, expected) => {
    const home = promptHome(
      patchOf(inserts(profile('a'), profile('b')), mainRow({ default: fallback, lastByWorkspace })),
    );
    expect(profileFor(libraryOf(home.model.host), ['owner', 'at', '/cwd'])?.id).toBe(expected);
  });

  it('is listed once for each workspace, by the key that decides', () => {
    const lastByWorkspace = { '/a': A, one: '', '/b': B, '/c': 'gone' };
    const home = promptHome(patchOf(inserts(profile('a'), profile('b')), mainRow({ default: A, lastByWorkspace })), {
      files: workspaceList({ one: '/a', two: '/b', three: '/d' }),
    });
    expect(
      QUERIES.promptProfiles(home.workspace).workspaces.map(({ key, choice, gets }) => [key, choice, gets]),
    ).toEqual([
      ['one', '', undefined],
      ['two', B, B],
      ['three', undefined, A],
      ['/c', 'gone', A],
    ]);
  });
});

describe('sealed sessions', () => {
  it.each([
    ['Be brief.', 'Be brief.', 'same'],
    ['Be brief.', 'Be brief.\n', 'changed'],
    ['You are {{model}} in {{cwd}}.', 'You are v4 in /a in b.', 'same'],
    ['You are {{model}}.', 'You were v4.', 'changed'],
    ['On {{model}}', 'On v4\nand more', 'changed'],
    ['ab{{model}}bc', 'abc', 'changed'],
  ])('today %j, sealed %j: %s', (body, text, today) => {
    const home = promptHome(patchOf(inserts(section('a', body))), { files: sealed('s', ['a', 1, text]) });
    expect(QUERIES.sealedSession(home.workspace, { session: 's' }).sections).toMatchObject([{ text, today }]);
  });

  it('shows how each differs from the live section', () => {
    const rows = [
      ...inserts(section('a'), { ...section('b'), disabled: true }),
      override(section('a'), { body: 'Be kind.' }),
    ];
    const files = sealed('s', ['a', 1, 'Be brief.'], ['b', 2, 'B'], ['c', 3, 'C']);
    const { sections } = QUERIES.sealedSession(promptHome(patchOf(rows), { files }).workspace, { session: 's' });
    expect(sections.map(({ today }) => today)).toEqual(['changed', 'off', 'gone']);
    expect(sections[0].changes.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
      'kept Be ',
      'removed brief',
      'added kind',
      'kept .',
    ]);
  });

  it('reads older records, and passes over those that the plugin would', () => {
    const folder = 'storages/prompt_profiles/sessions';
    const record = { profileId: 'p', sections: [{ id: 'a', title: 'A', order: 1, text: 'x' }] };
    const files = {
      ...sealed('none'),
      [`${folder}/older.json`]: JSON.stringify({ version: 1, record }),
      [`${folder}/newer.json`]: JSON.stringify({ version: 2, record }),
      [`${folder}/cut.json`]: '{ "version": 1, "rec',
      [`${folder}/wrong.json`]: JSON.stringify({ version: 1, record: { sections: [{ id: 1 }] } }),
      'storages/prompt_profiles.json': JSON.stringify({
        unit: { version: 1 },
        tables: { sessions: { oldest: record } },
      }),
    };
    expect(QUERIES.sealedSessions(promptHome('[]', { files }).workspace)).toEqual([
      { id: 'oldest', sections: 1, outdated: 1 },
      { id: 'none', sections: 0, outdated: 0 },
      { id: 'older', sections: 1, outdated: 1 },
    ]);
  });
});
