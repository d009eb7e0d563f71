import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { ConfigurationTarget, workspace } from 'vscode';
import type { Options } from '../../server/src/protocol/messages';
import { expandTilde } from '../../server/src/protocol/paths';

interface Settings extends Required<Omit<Options, 'project'>> {
  readonly bumpPluginVersion: 'ask' | 'always' | 'never';
}

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return workspace.getConfiguration('dsh').get(name) as Settings[Name];
}

/** Writes where the value in force is set, so that the change shows. */
export async function changeSetting<Name extends keyof Settings>(name: Name, value?: Settings[Name]): Promise<void> {
  const settings = workspace.getConfiguration('dsh');
  const isForWorkspace = settings.inspect(name)?.workspaceValue !== undefined;
  await settings.update(name, value, isForWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
}

export function chosenOptions(): Options {
  const folder = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return {
    home: setting('home'),
    installation: setting('installation'),
    node: expandTilde(setting('node'), homedir()),
    profile: setting('profile'),
    patches: setting('patches').map((path) => resolve(folder, expandTilde(path, homedir()))),
    target: setting('target'),
    platform: setting('platform'),
    ignoredRules: setting('ignoredRules'),
  };
}

/** Good enough to decide whether to start the server, which then finds the home as DSH does. */
export function likelyHome(): string {
  return expandTilde(setting('home') || process.env.DSH_HOME || '~/.dsh', homedir());
}
