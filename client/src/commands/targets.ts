import { t } from '@vscode/l10n';
import { window } from 'vscode';
import { PROMPT_SCHEME, type PresetSummary, type Subject } from '../../../server/src/protocol/messages';
import type { App } from '../app';
import { pick, type Choice } from '../ui';

// What a command acts on: its subject, else what the editor shows, else what the user picks.

/** The preset that the subject or the active editor belongs to. */
export async function currentPreset({ server }: App, { preset, path }: Subject): Promise<string | undefined> {
  if (preset !== undefined) return preset;
  const editor = window.activeTextEditor;
  const uri = editor?.document.uri;
  if (path === undefined && uri?.scheme === PROMPT_SCHEME && !uri.authority) return uri.query;
  const file = path ?? (uri?.scheme === 'file' ? uri.fsPath : undefined);
  const line = file === uri?.fsPath ? editor?.selection.active.line : undefined;
  return file ? (await server.ask('whatIs', { path: file, line })).preset : undefined;
}

export async function presetOf(app: App, subject: Subject): Promise<string> {
  return (await currentPreset(app, subject)) ?? pickPreset(app, t('Preset'));
}

export async function presetChoices(
  { server }: App,
  accepts?: (preset: PresetSummary) => boolean,
): Promise<Choice<string>[]> {
  return (await server.ask('presets'))
    .filter(accepts ?? Boolean)
    .map(({ key, id, displayName, displayDescription, editable }) => ({
      label: displayName,
      description: editable ? id : `${id} · ${t('shipped')}`,
      detail: displayDescription,
      value: key,
    }));
}

export async function pickPreset(
  app: App,
  title: string,
  accepts?: (preset: PresetSummary) => boolean,
): Promise<string> {
  return pick(title, await presetChoices(app, accepts));
}

export const stateIcon = (isOn: boolean | null | undefined): string =>
  isOn === null ? '$(question)' : isOn ? '$(pass-filled)' : '$(circle-large-outline)';

export async function rowOf(app: App, subject: Subject): Promise<{ preset: string; row: string; isOn: boolean }> {
  const preset = await presetOf(app, subject);
  const { rows } = await app.server.ask('preset', { preset });
  const choices = rows.map(({ key, name, enabled, depth }) => ({
    label: `${'\u2003'.repeat(depth)}${stateIcon(enabled)} ${key}`,
    description: name ?? undefined,
    value: { preset, row: key, isOn: enabled !== false },
  }));
  return choices.find(({ value }) => value.row === subject.row)?.value ?? pick(t('Row'), choices);
}
