import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { commands, window, workspace, type Disposable } from 'vscode';
import type { Status } from '../../server/src/protocol/messages';
import { sentences } from '../../server/src/protocol/sentences';
import type { App } from './app';
import { isNearPreset } from './documents/recognize';
import { changeSetting, setting } from './settings';
import { offer, reporting } from './ui';

/** Says once, when the installed release has changed, how many presets it will not load. */
export function tellOfUpgrade({ context: { globalState }, server }: App): Disposable {
  const tell = async (status: Status | undefined): Promise<void> => {
    const version = status?.installation?.version;
    if (!status || version !== status.release || status.knowledge?.state.match(/^(unlearned|learning)$/)) return;
    const key = `release:${status.home}`;
    const last = globalState.get(key);
    if (last === version) return;
    await globalState.update(key, version);
    const { length } = last ? await server.ask('needingAttention') : [];
    if (length === 0) return;
    offer(window.showWarningMessage, t('DSH is now {0}. Presets that need attention: {1}.', version, length), {
      [t('Migrate…')]: () => commands.executeCommand('dsh.migrateAll', { to: version }),
      [t('Show problems')]: () => commands.executeCommand('workbench.actions.view.problems'),
    });
  };
  return server.onDidChange((status) => server.inBackground(() => tell(status)));
}

/** Reports a `dsh.target` without release data, once for each value. Files are then checked against another release. */
export function reportUnknownTarget({ server }: App): Disposable {
  let reportedError: string | undefined;
  const report = async ({ problems, release }: Status): Promise<void> => {
    const text = setting('target');
    const { error } = text && problems.length > 0 ? await server.ask('resolveRelease', { text }) : {};
    const isNew = error !== reportedError;
    reportedError = error;
    if (!error || !isNew) return;
    const message = t('The "dsh.target" setting is ignored, and files are checked against DSH {0}.', release);
    offer(window.showErrorMessage, sentences(error, message), {
      [t('Open the setting')]: () => commands.executeCommand('workbench.action.openSettings', 'dsh.target'),
    });
  };
  return server.onDidChange((status) => status && server.inBackground(() => report(status)));
}

/** Node keeps a module that it has imported, so a running DSH sees a plugin's new code only under a new URL. */
export function offerVersionBump({ server, changes }: App): Disposable {
  return workspace.onDidSaveTextDocument(({ uri }) =>
    reporting(async () => {
      const { fsPath: file, scheme } = uri;
      const choice = setting('bumpPluginVersion');
      if (choice === 'never' || scheme !== 'file' || !/\.[cm]?[jt]s$/.test(file)) return;
      if (!(server.status || isNearPreset(file)) || !(await server.ask('whatIs', { path: file })).isPlugin) return;
      const bump = (): Promise<unknown> => changes.make({ name: 'bumpPluginVersion', args: { file } });
      if (choice === 'always') return void (await bump());
      const message = t('A running DSH keeps the old code of {0} until its row gets a new "?v=".', basename(file));
      offer(window.showInformationMessage, message, {
        [t('Bump it')]: bump,
        [t('Always')]: () => changeSetting('bumpPluginVersion', 'always').then(bump),
        [t('Never')]: () => changeSetting('bumpPluginVersion', 'never'),
      });
    }),
  );
}
