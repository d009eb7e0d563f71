import { commands, Disposable, Uri } from 'vscode';
import type { FileLocation, Subject, TreeItem } from '../../../server/src/protocol/messages';
import type { App, Command } from '../app';
import { reporting, reveal } from '../ui';
import * as host from './host';
import * as presets from './presets';
import * as promptProfiles from './prompt-profiles';
import * as ptcCordis from './ptc-cordis';
import * as releases from './releases';
import * as rows from './rows';
import * as running from './running';
import * as sharing from './sharing';
import * as skills from './skills';
import * as surroundings from './surroundings';

/** Each export of these modules is the command `dsh.NAME`. */
const COMMANDS: Record<string, Command> = {
  ...presets,
  ...rows,
  ...skills,
  ...host,
  ...promptProfiles,
  ...ptcCordis,
  ...releases,
  ...sharing,
  ...running,
  ...surroundings,
};

/**
 * The tree passes its item, a menu over a file the file, a code lens a subject, and the palette nothing. The buttons
 * above a tree pass its focused item, which their commands must ignore.
 */
function subjectOf(args: readonly (TreeItem | Uri | Subject | undefined)[]): Subject {
  const [argument] = args;
  // A tree that is being refreshed loses its item. The user is then asked: the active editor was not what they meant.
  if (!argument) return args.length > 0 ? { path: '' } : {};
  if (argument instanceof Uri) return argument.scheme === 'file' ? { path: argument.fsPath } : {};
  return 'subject' in argument ? argument.subject : argument;
}

export function registerCommands(app: App): Disposable {
  return Disposable.from(
    commands.registerCommand('dsh.reveal', (at: FileLocation) => reporting(() => reveal(at, { preserveFocus: true }))),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      commands.registerCommand(`dsh.${name}`, (...args) => reporting(() => command(app, subjectOf(args)))),
    ),
  );
}
