import { t } from '@vscode/l10n';
import { window } from 'vscode';
import type { Operation, Subject } from '../../../server/src/protocol/messages';
import { freshId, fullId, type EntryView, type Kind } from '../../../server/src/protocol/prompt-profiles';
import type { App, Command } from '../app';
import { sectionUri } from '../documents/prompt-files';
import { input, notBlank, pick, type Choice } from '../ui';
import { subjectOf } from '../webviews/prompt-profiles/messages';

async function entriesOf({ server }: App, kind: Kind): Promise<readonly EntryView[]> {
  const { sections, profiles } = await server.ask('promptProfiles');
  return kind === 'section' ? sections : profiles;
}

async function choicesOf(app: App, kind: Kind): Promise<Choice<string>[]> {
  return (await entriesOf(app, kind)).map(({ title, id, key }) => ({ label: title, description: id, value: key }));
}

/** These commands are offered only on a section or a profile. */
const targetOf = ({ promptSection, promptProfile = '' }: Subject): { kind: Kind; id: string } =>
  promptSection === undefined ? { kind: 'profile', id: promptProfile } : { kind: 'section', id: promptSection };

export const openPromptProfiles: Command = (app, subject) => app.promptProfiles.show(subject);

async function create(app: App, kind: Kind, prompt: string): Promise<void> {
  const title = await input(prompt, { validateInput: notBlank });
  const id = freshId(kind, title, await entriesOf(app, kind));
  await app.changes.make({ name: 'createPromptEntry', args: { kind, id, title } });
  app.promptProfiles.show(subjectOf(kind, id));
}

export const newPromptSection: Command = (app) => create(app, 'section', t('Title of the new section'));

export const newPromptProfile: Command = (app) => create(app, 'profile', t('Title of the new profile'));

export const editPromptSection: Command = async (app, { promptSection }) =>
  window.showTextDocument(sectionUri(promptSection ?? (await pick(t('Section'), await choicesOf(app, 'section')))));

export const setDefaultPromptProfile: Command = async (app, { promptProfile }) => {
  const none = { label: t('None'), value: '' };
  const id = promptProfile ?? (await pick(t('Default prompt profile'), [...(await choicesOf(app, 'profile')), none]));
  await app.changes.make({ name: 'setDefaultPromptProfile', args: { id } });
};

export const duplicatePromptEntry: Command = async (app, subject) => {
  const { kind, id } = targetOf(subject);
  const to = freshId(kind, '', await entriesOf(app, kind));
  await app.changes.make({ name: 'duplicatePromptEntry', args: { kind, id, to } });
  app.promptProfiles.show(subjectOf(kind, to));
};

export const renamePromptEntry: Command = async (app, subject) => {
  const target = targetOf(subject);
  const renameTo = (to: string): Operation => ({ name: 'renamePromptEntry', args: { ...target, to } });
  const typed = await app.changes.rename(
    t('New id'),
    target.id,
    renameTo,
    t('Everything that names it is changed too.'),
  );
  app.promptProfiles.follow(subjectOf(target.kind, fullId(target.kind, typed)));
};

export const deletePromptEntry: Command = (app, subject) =>
  app.changes.makeUndoable({ name: 'removePromptEntry', args: targetOf(subject) });
