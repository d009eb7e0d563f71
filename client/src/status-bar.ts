import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { describeApproximation } from '../../server/src/protocol/notices';
import type { Server } from './server';

export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem('dsh.status', StatusBarAlignment.Right, 50);
  item.name = 'DSH';
  const listener = server.onDidChange((status) => {
    item.show();
    item.command = status ? 'dsh.choose' : 'dsh.restartServer';
    if (!status) {
      item.backgroundColor = undefined;
      item.text = `$(error) ${t('DSH: stopped')}`;
      item.tooltip = t('The language server has stopped. Click to start it again.');
      return;
    }
    const { home, profile, release, installation, knowledge, problems } = status;
    const notices = [...problems, describeApproximation(status) ?? []].flat();
    const icon = knowledge?.state === 'learning' ? 'loading~spin' : notices.length > 0 ? 'warning' : 'hubot';
    const shortHome = `${dirname(home) === homedir() ? '~' : '…'}/${basename(home)}`;
    const isOtherRelease = installation && installation.version !== release;
    item.text = `$(${icon}) DSH ${release} · ${profile} · ${shortHome}`;
    item.backgroundColor =
      isOtherRelease || problems.length > 0 ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    item.tooltip = [
      ...notices,
      t('Home: {0}', home),
      t('Profile: {0}', profile),
      installation ? t('DSH {0} in {1}', installation.version, installation.directory) : t('No DSH was found.'),
      t('Click to change.'),
    ].join('\n');
  });
  return Disposable.from(item, listener);
}
