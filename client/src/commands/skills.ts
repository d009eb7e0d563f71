import { t } from '@vscode/l10n';
import { Uri, window } from 'vscode';
import type { Operation, PresetDetails, Subject } from '../../../server/src/protocol/messages';
import type { App, Command } from '../app';
import { input, pick } from '../ui';
import { pickPreset, presetOf, stateIcon } from './targets';

type Skill = PresetDetails['skills'][number];

async function skillOf(app: App, subject: Subject): Promise<Skill & { target: { preset: string; skill: string } }> {
  const preset = await presetOf(app, subject);
  const { skills } = await app.server.ask('preset', { preset });
  const choices = skills.map((value) => ({
    label: `${stateIcon(value.enabled)} ${value.name}`,
    detail: value.path,
    value,
  }));
  const skill = skills.find(({ path }) => path === subject.skill) ?? (await pick(t('Skill'), choices));
  return { ...skill, target: { preset, skill: skill.path } };
}

export const newSkill: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const creating = (name: string, description?: string): Operation => ({
    name: 'newSkill',
    args: { preset, name, description },
  });
  const name = await app.changes.askFor(t('Name of the skill'), creating, { placeHolder: 'review-changes' });
  const description = await input(t('When should the model use it?'), {
    prompt: t('The model sees only this line until it loads the skill.'),
  });
  await app.changes.makeAndOpen(creating(name, description));
};

export const openSkill: Command = async (app, subject) =>
  window.showTextDocument(Uri.file((await skillOf(app, subject)).path));

export const renameSkill: Command = async (app, subject) => {
  const { target, name: value } = await skillOf(app, subject);
  await app.changes.rename(t('Name of the skill'), value, (name) => ({
    name: 'renameSkill',
    args: { ...target, name },
  }));
};

export const copySkill: Command = async (app, subject) => {
  const { target, name } = await skillOf(app, subject);
  const to = await pickPreset(app, t('Copy "{0}" to', name), ({ key, editable }) => editable && key !== target.preset);
  await app.changes.make({ name: 'copySkill', args: { ...target, to } });
};

export const deleteSkill: Command = async (app, subject) =>
  app.changes.makeUndoable({ name: 'removeSkill', args: (await skillOf(app, subject)).target });

export const toggleSkillForModel: Command = async (app, subject) => {
  const { target, enabled } = await skillOf(app, subject);
  await app.changes.make({ name: 'switchSkill', args: { ...target, on: !enabled } });
};

export const toggleSkillForUser: Command = async (app, subject) => {
  const { target, userInvocable } = await skillOf(app, subject);
  await app.changes.make({ name: 'switchSkill', args: { ...target, on: !userInvocable, flag: 'user-invocable' } });
};
