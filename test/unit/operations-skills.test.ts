import { describe, expect, it } from 'vitest';
import { skillsOf } from '../../server/src/model/home/skills';
import { done, FORMS, PERSONA, problemsIn, refused, rowsOf, skillText } from '../support/forms';
import { CREATOR_SKILLS } from '../support/later-release';

const statesOf = (home, id = 'mine') =>
  Object.fromEntries(skillsOf(home.model.require(id)).map(({ name, status }) => [name, status]));

describe.each(FORMS)('in $form', ({ open, file, folderOf }) => {
  const root = `${folderOf('mine')}/skills`;
  const target = { preset: 'mine', skill: 'notes' };

  it('the first skill brings its rows, and the second nothing', async () => {
    const home = open();
    expect((await done(home, 'newSkill', { preset: 'mine', name: 'one' })).effect).toBe('next-session');
    const wired = home.read(file);
    expect((await done(home, 'newSkill', { preset: 'mine', name: 'two' })).effect).toBe('at-once');
    expect(home.read(file)).toBe(wired);
    expect(wired).not.toContain(home.directory);
    expect(rowsOf(home)).toEqual({ persona: true, 'skill-filesystem': true, 'tool-skill': true });
    expect(statesOf(home)).toEqual({ one: 'loaded', two: 'loaded' });
    expect(problemsIn(home)).toEqual([]);
    expect(await refused(home, 'newSkill', { preset: 'mine', name: 'two' })).toMatch(/already a skill/);
  });

  it('rows that are there are used, and keep their folders', async () => {
    const home = open(
      `- id: files\n  name: '~skill-filesystem'\n  disabled: true\n  config:\n    customSkillDirs: [/opt/skills]\n`,
    );
    await done(home, 'newSkill', { preset: 'mine', name: 'one' });
    expect(rowsOf(home)).toEqual({ files: true, 'tool-skill': true });
    expect(home.model.require('mine').mount.instances[0].config.customSkillDirs).toEqual([
      '/opt/skills',
      expect.stringContaining(home.path(root)),
    ]);
  });

  it.each([
    [undefined, 'disable-model-invocation: true\n'],
    ['user-invocable', 'user-invocable: false\n'],
  ])('a toggle of %s writes one line and nothing else', async (flag, line) => {
    const home = open(PERSONA, { [`${root}/other-name.md`]: skillText('notes') });
    const before = home.snapshot();
    await done(home, 'switchSkill', { ...target, flag, on: false });
    expect(home.snapshot()).toEqual({ ...before, [`${root}/other-name.md`]: skillText('notes', line) });
    await done(home, 'switchSkill', { ...target, flag, on: true });
    expect(home.snapshot()).toEqual(before);
  });

  it('a rename takes the folder along, and adds no rows', async () => {
    const home = open(PERSONA, { [`${root}/notes/SKILL.md`]: skillText('notes'), [`${root}/notes/a/b.txt`]: 'b' });
    const rows = home.read(file);
    await done(home, 'renameSkill', { ...target, name: 'memos' });
    expect(home.snapshot()).toEqual({
      [file]: rows,
      [`${root}/memos/SKILL.md`]: skillText('notes').replace('name: notes', 'name: memos'),
      [`${root}/memos/a/b.txt`]: 'b',
    });
  });

  it('a SKILL.md that lies in the root does not own the root', async () => {
    const home = open(PERSONA, { [`${root}/SKILL.md`]: skillText('notes'), [`${root}/other.md`]: skillText('other') });
    await done(home, 'removeSkill', target);
    expect(Object.keys(statesOf(home))).toEqual(['other']);
  });

  it('a shipped skill is copied, but never changed', async () => {
    const home = open();
    const shipped = { preset: 'cordis', skill: CREATOR_SKILLS[0] };
    await done(home, 'copySkill', { ...shipped, to: 'mine' });
    expect(statesOf(home)).toEqual({ [shipped.skill]: 'loaded' });
    expect(await refused(home, 'removeSkill', shipped)).toMatch(/[cC]opy/);
    expect(await refused(home, 'switchSkill', { ...shipped, on: false })).toMatch(/[cC]opy/);
  });

  it('a skill that all presets share is changed only after a notice', async () => {
    const home = open(`- name: '~skill-filesystem'\n`, { 'skills/notes.md': skillText('notes') });
    const { question } = await home.workspace.perform({ operation: { name: 'removeSkill', args: target } });
    expect(question.message).toMatch(/other presets read too/);
  });
});
