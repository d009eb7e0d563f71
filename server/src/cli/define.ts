import { t } from '@vscode/l10n';
import { Argument, InvalidArgumentError, type Command } from 'commander';
import { SourceFile } from '../yaml/source-file';
import { translatedErrors } from './commander-text';
import { presetKey, UsageError } from './session';

export const examplesText = (...examples: string[]): string =>
  `\n${t('Examples:')}\n${examples.map((example) => `  dsh-preset ${example}`).join('\n')}`;

/** A subcommand whose help ends with examples. */
export function define(program: Command, usage: string, description: string, ...examples: string[]): Command {
  const command = program.command(usage);
  return command
    .description(description)
    .configureOutput(translatedErrors(command))
    .addHelpText('after', examplesText(...examples));
}

export const presetArgument = (): Argument => new Argument('<id>').argParser(presetKey);

export const oneOf = (name: string, choices: readonly string[]): Argument => new Argument(`<${name}>`).choices(choices);

/** A hook that refuses an option which the command's action would ignore. `actions` lists those that read each. */
export function onlyWith(actions: Readonly<Record<string, readonly string[]>>): (command: Command) => void {
  return (command) => {
    const action = command.processedArgs[command.registeredArguments.findIndex((each) => each.name() === 'action')];
    for (const [option, readers] of Object.entries(actions)) {
      if (command.getOptionValueSource(option) === 'cli' && !readers.includes(action))
        throw new UsageError(t('{0} does not go with "{1}".', `--${option}`, action));
    }
  };
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Collects `KEY=VALUE`. The value is YAML if it parses as a number, a boolean, a list or a map, and otherwise text. */
export function assignment(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, key, source] = /^([^=]+)=([^]*)$/.exec(text) ?? [];
  if (key === undefined || source === undefined) throw new InvalidArgumentError(t('Write it as KEY=VALUE.'));
  const { root, problems } = new SourceFile('', source).yaml;
  const isTyped =
    problems.length === 0 &&
    root?.end === source.length &&
    (/^[['"]|^\{[^{]|^!!js /.test(source) || ['number', 'boolean'].includes(typeof root.value));
  return { ...earlier, [key]: isTyped ? root.value : source };
}
