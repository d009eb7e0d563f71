import { t } from '@vscode/l10n';
import { window } from 'vscode';
import type { Command } from '../app';
import { changeSetting } from '../settings';
import { orCancel, pick } from '../ui';
import { checkRelease } from './releases';

/** The status bar's menu. */
export const choose: Command = async (app) => {
  const { home, profile, release, installation } = await app.server.ask('status');
  const backToInstalled = async (): Promise<void> => {
    await changeSetting('target', undefined);
    await app.server.tryRelease(undefined);
  };
  const back = installation && installation.version !== release ? [installation.version] : [];
  const command = await pick<Command>('DSH', [
    ...back.map((version) => ({
      label: `$(discard) ${t('Judge by the installed DSH {0} again', version)}`,
      value: backToInstalled,
    })),
    { label: `$(home) ${t('Home')}`, description: home, value: chooseHome },
    { label: `$(account) ${t('Profile')}`, description: profile, value: chooseProfile },
    { label: `$(versions) ${t('Release')}`, description: release, value: checkRelease },
    {
      label: `$(package) ${t('Installation')}`,
      description: installation?.directory ?? t('not found'),
      value: chooseInstallation,
    },
    { label: `$(sync) ${t('Learn the plugins again')}`, value: relearn },
    { label: `$(output) ${t('Show the log')}`, value: showLog },
  ]);
  await command(app, {});
};

async function chooseFolder(name: 'home' | 'installation', title: string): Promise<void> {
  const wantsFolder = await pick(title, [
    { label: `$(folder-opened) ${t('Choose a folder…')}`, value: true },
    { label: `$(search) ${t('Find it automatically')}`, value: false },
  ]);
  const options = { title, canSelectFiles: false, canSelectFolders: true };
  await changeSetting(name, wantsFolder ? (await orCancel(window.showOpenDialog(options)))[0]?.fsPath : undefined);
}

export const chooseHome: Command = () => chooseFolder('home', t('The DSH home'));

export const chooseInstallation: Command = () =>
  chooseFolder('installation', t('The dsh package, or a folder whose node_modules holds it'));

export const chooseProfile: Command = async ({ server }) => {
  const { profile, profiles } = await server.ask('status');
  const choices = [...new Set([profile, ...profiles])].map((value) => ({
    label: value,
    description: value === profile ? t('current') : undefined,
    value,
  }));
  await changeSetting('profile', await pick(t('Profile'), choices));
};

export const relearn: Command = ({ server }) => server.ask('relearn');

export const restartServer: Command = ({ server }) => server.restart();

export const showLog: Command = ({ server }) => server.log.show();
