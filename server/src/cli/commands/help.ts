import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { unknownName } from '../../base/refusal';
import { define } from '../define';
import { UsageError } from '../session';

/** Commander's own reaches only one level down, and answers a mistyped name with the list of all commands. */
export function addHelp(program: Command): void {
  define(program, 'help [command...]', t('Show help for a command.'), 'help check', 'help prompt-profile add').action(
    (names: string[]) => names.reduce(subcommand, program).help(),
  );
  program.helpCommand(false);
}

function subcommand({ commands }: Command, name: string): Command {
  const names = commands.map((command) => command.name());
  const found = commands[names.indexOf(name)];
  if (!found) throw new UsageError(unknownName(t('There is no command "{0}".', name), name, names).message);
  return found;
}
