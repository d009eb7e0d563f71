import { homedir } from 'node:os';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Uri, window, workspace } from 'vscode';
import type { Operation } from '../../../server/src/protocol/messages';
import type { App, Command } from '../app';
import { orCancel } from '../ui';
import { presetOf } from './targets';

const archives = (): Record<string, string[]> => ({ [t('DSH preset')]: ['dshpreset'] });

async function askDestination(
  { server }: App,
  preset: string,
  name: (id: string) => string,
  filters?: Record<string, string[]>,
): Promise<string> {
  const { id } = await server.ask('preset', { preset });
  const defaultUri = Uri.file(join(workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir(), name(id)));
  return (await orCancel(window.showSaveDialog({ defaultUri, filters, saveLabel: t('Export') }))).fsPath;
}

export const exportPreset: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const file = await askDestination(app, preset, (id) => `${id}.dshpreset`, archives());
  await app.changes.make({ name: 'exportArchive', args: { preset, file } });
};

export const exportBundle: Command = async (app, subject) => {
  const preset = await presetOf(app, subject);
  const folder = await askDestination(app, preset, (id) => `dsh-preset-${id}`);
  await app.changes.make({ name: 'exportBundle', args: { preset, folder } });
};

export const importPreset: Command = async ({ changes }, { path }) => {
  const file = path?.endsWith('.dshpreset')
    ? path
    : ((await orCancel(window.showOpenDialog({ filters: archives(), openLabel: t('Import') })))[0]?.fsPath ?? '');
  const importing = (id?: string): Operation => ({ name: 'importArchive', args: { file, id } });
  // An id that is taken is the one objection that another id overcomes.
  const objection = await changes.objectionTo(importing());
  const needsId = objection && !(await changes.objectionTo(importing(`import-${Date.now()}`)));
  const id = needsId ? await changes.askFor(t('Id of the new preset'), importing, { prompt: objection }) : undefined;
  await changes.review(t('Import'), importing(id));
};
