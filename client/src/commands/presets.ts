import { t } from '@vscode/l10n';
import { Uri, window } from 'vscode';
import type { Operation } from '../../../server/src/protocol/messages';
import type { Command } from '../app';
import { promptUri } from '../documents/prompt-files';
import { pick } from '../ui';
import { pickPreset, presetChoices, presetOf } from './targets';

export const openPreset: Command = async (app) => {
  const { path } = await app.server.ask('preset', { preset: await pickPreset(app, t('Preset')) });
  await window.showTextDocument(Uri.file(path));
};

export const newPreset: Command = async (app) => {
  const blank = { label: t('An empty preset'), detail: t('Only a prompt; add plugins as you need them.'), value: '' };
  const from = await pick(t('Start from'), [...(await presetChoices(app)), blank]);
  await app.changes.copyPreset(from || undefined);
};

export const duplicatePreset: Command = async (app, subject) => app.changes.copyPreset(await presetOf(app, subject));

function editMetadata(field: 'name' | 'description' | 'order', title: () => string): Command {
  return async (app, subject) => {
    const preset = await presetOf(app, subject);
    const setting = (value: string): Operation => ({ name: 'setMetadata', args: { preset, field, value } });
    const value = String((await app.server.ask('preset', { preset }))[field] ?? '');
    await app.changes.make(setting(await app.changes.askFor(title(), setting, { value })));
  };
}

export const renamePreset = editMetadata('name', () => t("Name in DSH's picker"));
export const describePreset = editMetadata('description', () => t("Description in DSH's picker"));
export const orderPreset = editMetadata('order', () => t("Order in DSH's picker; lower comes first"));

export const changePresetId: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const { id: value } = await app.server.ask('preset', { preset });
  await app.changes.rename(t('New id'), value, (id) => ({ name: 'changeId', args: { preset, id } }));
};

export const setDefaultPreset: Command = async (app, { preset }) =>
  app.changes.make({ name: 'setDefault', args: { preset: preset ?? (await pickPreset(app, t('Default preset'))) } });

export const deletePreset: Command = async (app, subject) => {
  const preset = subject.preset ?? (await pickPreset(app, t('Delete a preset'), ({ editable }) => editable));
  await app.changes.makeUndoable({ name: 'removePreset', args: { preset } });
};

export const comparePresets: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const { origin, id } = await app.server.ask('preset', { preset });
  const others = await presetChoices(app, ({ key }) => key !== preset);
  const source = others.filter(({ value }) => value === origin);
  const other = await pick(t('Compare "{0}" with', id), [
    ...source.map((choice) => ({ ...choice, description: t('{0} · it was copied from this', choice.value) })),
    ...others.filter((choice) => !source.includes(choice)),
  ]);
  await app.reports.showComparison(other, preset);
};

export const editPrompt: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const [{ editable }, { declaresPresets }] = await Promise.all([
    app.server.ask('preset', { preset }),
    app.server.ask('status'),
  ]);
  // A declared preset can be overridden, which saving offers.
  const key = editable || declaresPresets ? preset : await app.changes.offerCopy(preset);
  await window.showTextDocument(promptUri(key), { preview: false });
};

export const undo: Command = ({ changes }) => changes.make({ name: 'undo' });

export const applyReviewed: Command = ({ reviews }) => reviews.accept();
