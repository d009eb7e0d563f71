import { describe, expect, it } from 'vitest';
import { Draft } from '../../server/src/edits/draft';
import { complete } from '../../server/src/features/completion/complete';
import { lenses } from '../../server/src/features/language/annotations';
import { hover } from '../../server/src/features/language/hover';
import { definitions, references, renaming } from '../../server/src/features/language/navigation';
import { QUERIES } from '../../server/src/workspace/queries';
import {
  inserts,
  mainRow,
  override,
  patchOf,
  profile,
  promptHome,
  section,
  workspaceList,
} from '../support/companions';
import { PATCH } from '../support/home';
import { DECLARATIVE_ERA, homeOn } from '../support/later-release';

const tone = section('tone', 'Be brief.');
const work = profile('work', ['tone', 100]);
const off = ({ id }) => ({ id, disabled: true });
const brief = (home) => home.findings().map(({ rule, severity, text }) => `${severity} ${rule}: ${text}`);

describe('diagnostics', () => {
  const using = (row, scope) => inserts(row, profile('work', ['tone', 1, scope]));
  // prettier-ignore
  it.each([
    ['a sound file', [...inserts(tone, work), mainRow({ default: work.id, lastByWorkspace: { '/a': '' } })], []],
    ['what the editor leaves after a first edit', [...inserts(section('tone', ''), profile('work')), tone, work], []],
    ['main-only', using(tone, 'main-only'), ['hint prompt-section-conditional: main-only']],
    ['subagents-only', using(tone, 'subagents-only'), ['hint prompt-section-conditional: subagents-only']],
    ['an unknown scope', using(tone, 'main_only'), ['warning prompt-section-skipped: main_only']],
    ['no such section', inserts(work), [`warning prompt-section-skipped: ${tone.id}`]],
    ['a section that is off', [...inserts(tone, work), off(tone)], [`warning prompt-section-skipped: ${tone.id}`]],
    ['an empty section', using(section('tone', ' ')), [`warning prompt-section-skipped: ${tone.id}`]],
    ['an empty section that nothing uses', inserts(section('tone', '')), []],
    ['an unknown variable', using(section('tone', 'Hi {{user}}.')), ['warning prompt-variable: {{user}}']],
    ['a malformed reference', using(section('tone', 'Hi {{ model }}.')), ['warning prompt-variable: {{ model }}']],
    ['nothing but variables', using(section('tone', '{{model}}')), ['hint prompt-section-conditional: body']],
    ['a profile that is off', [...inserts(work), off(work)], []],
    ['two sections with one id', inserts(tone, { ...tone, id: 'twin' }), [`warning prompt-duplicate-id: ${tone.id}`]],
    ['two profiles with one id', inserts(tone, work, { ...work, id: 'twin' }), [`warning prompt-duplicate-id: ${work.id}`]],
    ['a section and a profile with one id', inserts(section('a', 'x', { id: 'a' }), override(profile('a'), { id: 'a' })), []],
    ['a dead default', [mainRow({ default: 'gone' })], ['warning prompt-profile-choice: gone']],
    ['a default that is off', [...inserts(profile('work')), off(work), mainRow({ default: work.id })], [`warning prompt-profile-choice: ${work.id}`]],
    ['a dead choice', [mainRow({ lastByWorkspace: { '/b': 'gone' } })], ['warning prompt-profile-choice: gone']],
    ['a path that an id outranks', [mainRow({ lastByWorkspace: { '/a': '', one: '' } })], ['warning prompt-profile-choice: /a']],
    ['an insert that an override replaces', [...inserts(tone), override(tone, { body: 'New.' })], ['information prompt-insert-replaced: body']],
    ["the plugin's own row off", [...inserts(tone, work), off(mainRow())], [`warning companion-row-missing: '${tone.name}'`]],
  ])('%s', (_name, entries, expected) => {
    expect(brief(promptHome(patchOf(entries), { files: workspaceList({ one: '/a' }) }))).toEqual(expected);
  });

  it.each([
    [section('tone', 'x', { title: undefined }), 'config-missing-key', /requires "title"/],
    [profile('work', ['tone', '100']), 'config-value', /number/],
    [section('other', 'x', { titel: 'T' }), 'config-unknown-key', /titel/],
  ])('checks the schema of %j', (row, rule, message) => {
    const rows = row.id === tone.id ? [row] : [tone, row];
    expect(promptHome(patchOf(inserts(...rows))).findings()).toMatchObject([
      { rule, message: expect.stringMatching(message) },
    ]);
  });

  it('says that a whole section is lost to one variable, not that turns fail', () => {
    const [{ message }] = promptHome(patchOf(inserts(section('tone', '{{modle}} x')))).findings();
    expect(message).toMatch(/whole section is silently skipped/);
  });

  it('reports rows whose plugin is not installed, and still checks them', () => {
    const findings = homeOn(DECLARATIVE_ERA, { [PATCH]: patchOf(inserts(work)) }).findings();
    expect(findings).toMatchObject([
      {
        rule: 'module-not-found',
        severity: 'warning',
        message: expect.stringContaining('add @knopki/dsh-prompt-profiles'),
      },
      { rule: 'prompt-section-skipped' },
    ]);
  });

  // prettier-ignore
  it.each([
    ['a bare id', inserts(tone, override(work, { sections: [{ id: 'tone', order: 100 }] })), inserts(tone, work)],
    ['a misspelt scope', inserts(tone, profile('work', ['tone', 1, 'inherits'])), inserts(tone, profile('work', ['tone', 1, 'inherit']))],
    ['a dangling reference', inserts(tone, profile('work', ['tone', 100], ['elsewhere', 5])), inserts(tone, work)],
    ['a bare default', [...inserts(tone, work), mainRow({ default: 'work' })], [...inserts(tone, work), mainRow({ default: work.id })]],
    ['a replaced insert', [...inserts(tone), override(tone, { body: 'New.' })], inserts(section('tone', 'New.'))],
  ])('mends %s', (_name, before, after) => {
    const home = promptHome(patchOf(before));
    const draft = new Draft(home.model);
    home.findings()[0].fixes[0].apply(draft);
    expect(draft.changes[0].after.text).toBe(patchOf(after));
  });
});

describe('help in the YAML', () => {
  const TEXT = patchOf(
    inserts(tone, section('tests'), work),
    override(tone, { body: 'Live.' }),
    mainRow({ default: work.id }),
  );
  /** The document with `before` changed to `marked`, and the place of its `¦`. */
  const at = (before, marked, bundled) => {
    const text = TEXT.replace(before, marked);
    const home = promptHome(text.replace('¦', ''), { bundled });
    return [home.workspace.document(home.path(PATCH)), text.indexOf('¦')];
  };
  const REFERENCE = `- id: ${tone.id}\n            order`;
  const onReference = (id = `¦${tone.id}`, bundled = []) => at(REFERENCE, `- id: ${id}\n            order`, bundled);
  const lineOf = ({ file, start }) => file.positionAt(start).line;
  const linesWith = (pattern) => TEXT.split('\n').flatMap((line, index) => (pattern.test(line) ? [index] : []));
  const labels = (document, offset) => complete(document, offset, { snippets: true }).map(({ label }) => label);

  it.each([
    ['section ids', REFERENCE, '- id: ¦\n            order', [tone.id, 'prompt-section-tests']],
    ['scopes', 'order: 100', 'order: 100\n            scope: ¦', ['inherit', 'main-only', 'subagents-only']],
    ["a reference's keys", 'order: 100', 'order: 100\n            ¦', ['scope']],
    ['profile ids', `default: ${work.id}`, 'default: ¦', [work.id, "''"]],
    ['profile ids for a workspace', 'lastByWorkspace: {}', 'lastByWorkspace:\n      /a: ¦', [work.id]],
    ['variables', 'Live.', 'Live {{¦', ['provider', 'model', 'cwd']],
  ])('completes %s', (_name, before, marked, expected) => {
    expect(labels(...at(before, marked)).toSorted()).toEqual(expected.toSorted());
  });

  it('goes from a reference to the live config, and shows the live text', () => {
    expect(definitions(...onReference()).map(lineOf)).toEqual(linesWith(/^ {4}id: prompt-section-tone/));
    expect(hover(...onReference()).contents.value).toMatch(/Tone[^]*Live\./);
    expect(definitions(...at('default: p', 'default: ¦p')).map(lineOf)).toEqual(
      linesWith(/^ {8}id: prompt-profile-work/),
    );
  });

  const places = [
    ['a reference', onReference],
    ['the id in its config', () => at('        id: prompt-section-t', '        id: ¦prompt-section-t')],
    ['the id of its row', () => at('- id: prompt-section-t', '- id: ¦prompt-section-t')],
  ];

  it.each(places)('finds the references from %s', (_name, place) => {
    expect(
      references(...place())
        .map(lineOf)
        .toSorted((a, b) => a - b),
    ).toEqual(linesWith(/^ +id: prompt-section-tone|^ {10}- id: prompt-section-tone/));
  });

  it.each(places)('renames everything in one edit from %s', (_name, place) => {
    const [document, offset] = place();
    const draft = new Draft(document.home);
    renaming(document, offset).apply(draft, 'voice');
    expect(draft.changes.map(({ after }) => after.text)).toEqual([TEXT.replaceAll(tone.id, 'prompt-section-voice')]);
  });

  it("does not rename a bundle's section", () => {
    expect(() => renaming(...onReference('¦prompt-section-house', [section('house')]))).toThrow(/keeps its id/);
  });

  it('says above the live text of each section where it is used', () => {
    const [document] = onReference();
    expect(lenses(document).map(({ range, command }) => [range.start.line, command.title])).toEqual([
      [linesWith(/^- id: prompt-section-tone/)[0], 'Used in Work'],
      [linesWith(/- id: prompt-section-tests/)[0], 'Not used in any profile'],
      [linesWith(/- id: prompt-profile-work/)[0], 'Open in the editor'],
    ]);
  });
});

describe('the tree', () => {
  const childrenOf = (home, subject) => QUERIES.tree(home.workspace, { view: 'presets', subject });
  const walk = (home, subject, depth = 0) =>
    childrenOf(home, subject).flatMap((item) => [
      `${'  '.repeat(depth)}${item.label}${item.description ? ` (${item.description})` : ''}${item.tone ? ` ${item.tone}` : ''}`,
      ...(item.expansion ? walk(home, item.subject, depth + 1) : []),
    ]);

  it('has the entries of the editor', () => {
    const rows = inserts(tone, section('spare'), profile('work', ['gone', 200], ['tone', 100, 'main-only']));
    const home = promptHome(patchOf(rows, mainRow({ default: work.id })));
    expect(walk(home, childrenOf(home).at(-1).subject)).toEqual([
      'Profiles (1)',
      '  Work (Sections: 2 · default) warning',
      '    Tone (100 · main-only)',
      '    prompt-section-gone (200) warning',
      'Sections (2)',
      '  Tone',
      '  Spare (unused)',
      'Preview',
      'Workspaces',
      'Sealed sessions',
    ]);
  });

  it('has none for those without the plugin', () => {
    expect(childrenOf(homeOn(DECLARATIVE_ERA)).map(({ label }) => label)).not.toContain('Prompt profiles');
  });
});
