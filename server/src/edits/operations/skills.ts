import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { isInPackage, isWithin } from '../../base/paths';
import { Refusal, unknownName } from '../../base/refusal';
import type { Preset } from '../../model/home/preset';
import {
  ownSkillRoot,
  SKILL_FILE,
  skillsIn,
  skillsOf,
  type PresetSkill,
  type SkillFlag,
} from '../../model/home/skills';
import { SKILL_NAME } from '../../schema/formats';
import { renderBlock } from '../../yaml/render';
import { inFile } from '../draft';
import { wireSkills } from '../skill-wiring';
import { notCopied } from '../store-preset';
import { SKILL_BODY, SKILL_DESCRIPTION } from '../templates';
import { checkWellFormed, needsMending } from '../writable';
import { confirmTakeover, editablePreset, effectOf, ShippedRefusal } from './editable';
import { checkName, confirm, type Outcome, type Session } from './operation';

export interface SkillTarget {
  readonly preset: string;
  /** Its name, or the path of its file. */
  readonly skill: string;
}

function requireSkill({ home }: Session, { preset, skill }: SkillTarget): PresetSkill {
  const skills = skillsOf(home.require(preset));
  const named = skills.filter(({ name }) => name === skill);
  const found =
    skills.find(({ file }) => file.path === skill) ?? named.find(({ root }) => root.origin === 'preset') ?? named[0];
  if (!found)
    throw unknownName(
      t('"{0}" has no skill "{1}".', preset, skill),
      skill,
      skills.map(({ name }) => name),
    );
  return found;
}

function editableSkill(session: Session, target: SkillTarget): PresetSkill {
  const skill = requireSkill(session, target);
  const preset = session.home.require(target.preset);
  const { installation } = session.home.setup;
  const { name, root, file } = skill;
  if (isInPackage(file.path) || (installation && isWithin(installation.directory, file.path))) {
    if (preset.isShipped && root.origin === 'preset') throw new ShippedRefusal(preset.id);
    throw new Refusal(t('"{0}" belongs to an installed package. Copy it to a preset and change that.', name));
  }
  if (root.origin === 'preset') confirmTakeover(session, preset);
  else confirm(session, 'shared', t('"{0}" is in {1}, which other presets read too.', name, root.path), t('Continue'));
  return skill;
}

/** The skill's own folder, or its one file. A file that lies in the root itself may be called `SKILL.md` too. */
function locationOf({ file, root }: PresetSkill): string {
  return dirname(file.path) === root.path ? file.path : dirname(file.path);
}

function withFrontMatter({ file }: PresetSkill): string {
  checkWellFormed(file, 'mapping');
  if (!file.frontMatter) throw needsMending(file, t('It has no front matter.'));
  return file.path;
}

/** `renamed` is a skill that may have the name already. */
function checkFree({ home: { files } }: Session, root: string, name: string, renamed?: PresetSkill): void {
  checkName(name, SKILL_NAME);
  const isNamed = skillsIn(files, root).some((skill) => skill.name === name && skill.file !== renamed?.file);
  const folder = join(root, name);
  if (isNamed || (files.kind(folder) && folder !== (renamed && locationOf(renamed))))
    throw new Refusal(t('There is already a skill "{0}" in {1}.', name, root));
}

/** A skill is seen at once, but a row that had to be added for it only in the next session. */
function wired(session: Session, preset: Preset, title: string, path: string): Outcome {
  const before = session.draft.read(preset.file.path);
  wireSkills(session.draft, preset);
  return {
    title,
    reveal: { path },
    effect: session.draft.read(preset.file.path) === before ? 'at-once' : effectOf(session, preset),
  };
}

export function newSkill(
  session: Session,
  { preset: key, name, description }: { preset: string; name: string; description?: string },
): Outcome {
  const preset = editablePreset(session, key);
  checkFree(session, ownSkillRoot(preset), name);
  const path = join(ownSkillRoot(preset), name, SKILL_FILE);
  session.draft.create(
    path,
    `---\n${renderBlock({ name, description: description?.trim() || SKILL_DESCRIPTION })}\n---\n\n${SKILL_BODY}`,
  );
  return wired(session, preset, t('Created the skill "{0}" in "{1}"', name, preset.id), path);
}

export function copySkill(session: Session, target: SkillTarget & { to: string }): Outcome {
  const skill = requireSkill(session, target);
  const { name, file } = skill;
  const preset = editablePreset(session, target.to);
  checkFree(session, ownSkillRoot(preset), name);
  const from = locationOf(skill);
  const to = join(ownSkillRoot(preset), from === file.path ? `${name}.md` : name);
  const notes = session.draft.copy(from, to).map(notCopied);
  const title = t('Copied the skill "{0}" to "{1}"', name, preset.id);
  return { ...wired(session, preset, title, from === file.path ? to : join(to, SKILL_FILE)), notes };
}

/** `on` means that the model, or the user, can invoke the skill. */
export function switchSkill(session: Session, target: SkillTarget & { on: boolean; flag?: SkillFlag }): Outcome {
  const { on, flag = 'disable-model-invocation' } = target;
  const skill = editableSkill(session, target);
  const isForModel = flag === 'disable-model-invocation';
  const address = inFile(withFrontMatter(skill), flag);
  if ((isForModel ? skill.modelInvocable : skill.userInvocable) !== on) {
    if (on) session.draft.remove(address);
    else session.draft.set(address, isForModel);
  }
  const titles = isForModel
    ? [t('Hid "{0}" from the model', skill.name), t('Offered "{0}" to the model', skill.name)]
    : [t('Hid "{0}" from the user', skill.name), t('Offered "{0}" to the user', skill.name)];
  return { title: titles[Number(on)] as string, effect: 'at-once' };
}

export function renameSkill(session: Session, target: SkillTarget & { name: string }): Outcome {
  const { draft } = session;
  const skill = editableSkill(session, target);
  const from = locationOf(skill);
  const to = join(dirname(from), from === skill.file.path ? `${target.name}.md` : target.name);
  checkFree(session, skill.root.path, target.name, skill);
  draft.set(inFile(withFrontMatter(skill), 'name'), target.name);
  if (to !== from) draft.move(from, to);
  return { title: t('Renamed "{0}" to "{1}"', skill.name, target.name), effect: 'at-once' };
}

export function removeSkill(session: Session, target: SkillTarget): Outcome {
  const skill = editableSkill(session, target);
  confirm(session, 'delete', t('This deletes {0}. Undo brings it back.', locationOf(skill)), t('Delete'));
  session.draft.delete(locationOf(skill));
  return { title: t('Deleted the skill "{0}"', skill.name), effect: 'at-once' };
}
