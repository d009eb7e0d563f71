import { t } from '@vscode/l10n';
import { window } from 'vscode';
import type { Subject } from '../../../server/src/protocol/messages';
import type { App, Command } from '../app';
import { askValue } from '../inputs';
import { pick } from '../ui';
import { stateIcon } from './targets';

async function pickHostRow({ server }: App): Promise<{ row: string; isOn: boolean }> {
  const items = await server.ask('tree', { view: 'host', subject: { folder: 'host' } });
  const choices = items.map(({ label, description, checked, subject: { row = '' } }) => ({
    label: `${stateIcon(checked)} ${label}`,
    description,
    value: { row, isOn: !!checked },
  }));
  return pick(t('Host row'), choices);
}

async function hostRowOf(app: App, { row }: Subject): Promise<string> {
  return row ?? (await pickHostRow(app)).row;
}

/** The patch that the subject or the active editor is. */
async function patchOf({ server }: App, subject: Subject): Promise<string | undefined> {
  const uri = window.activeTextEditor?.document.uri;
  const path = subject.path ?? (uri?.scheme === 'file' && !subject.folder ? uri.fsPath : undefined);
  return path && (await server.ask('whatIs', { path })).role === 'patch' ? path : undefined;
}

export const toggleHostRow: Command = async (app) => {
  const { row, isOn } = await pickHostRow(app);
  await app.changes.make({ name: 'switchHostRow', args: { row, on: !isOn } });
};

export const editHostRow: Command = async (app, subject) =>
  app.changes.makeAndOpen({ name: 'configureHostRow', args: { row: await hostRowOf(app, subject) } });

/** Any host row's settings, asked for as its schema suggests. */
export const changeSetting: Command = async (app, subject) => {
  const row = await hostRowOf(app, subject);
  const settings = await app.server.ask('hostSettings', { row });
  const choices = settings.map((setting) => ({
    label: setting.name,
    description: JSON.stringify(setting.value),
    detail: setting.schema.doc,
    value: setting,
  }));
  const { name, schema, value, isMasked } =
    settings.find((setting) => setting.name === subject.setting) ?? (await pick(t('Settings of {0}', row), choices));
  // What is shown in place of a secret must not be written back.
  if (isMasked) return app.changes.makeAndOpen({ name: 'configureHostRow', args: { row } });
  const values = { [name]: await askValue(name, schema, value) };
  await app.changes.make({ name: 'configureHostRow', args: { row, values } });
};

export const showEffectiveConfig: Command = async (app, subject) =>
  app.reports.showEffectiveConfig(await patchOf(app, subject));

export const showPatchChanges: Command = async (app, subject) => {
  const pickLayer = async (): Promise<string> => {
    const layers = await app.server.ask('tree', { view: 'host', subject: { folder: 'layers' } });
    return pick(
      t('Patch'),
      layers.flatMap(({ label, at }) => (at ? [{ label, detail: at.path, value: at.path }] : [])),
    );
  };
  await app.reports.showPatchChanges((await patchOf(app, subject)) ?? (await pickLayer()));
};

/** Offers the fixes of what keeps DSH from starting. */
export const fixProblem: Command = async (app, { path = '' }) => {
  const { message, fixes } = await app.server.ask('firstError', { path });
  const title = await pick(
    message,
    fixes.map((label) => ({ label, value: label })),
  );
  await app.changes.make({ name: 'applyFix', args: { path, title } });
};
