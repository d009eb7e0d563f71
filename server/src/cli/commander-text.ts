import { stripVTControlCharacters } from 'node:util';
import { t } from '@vscode/l10n';
import type { Command, HelpConfiguration, OutputConfiguration } from 'commander';
import { sentences } from '../base/sentences';

// Commander speaks only English, so its own words are replaced on their way out.

export const TRANSLATED_HELP: HelpConfiguration = {
  styleTitle: translateHeading,
  styleOptionText: translatePlaceholder,
  styleSubcommandText: translatePlaceholder,
  styleArgumentText: translatePlaceholder,
  styleDescriptionText: (text) =>
    text
      .replace(/(?<=\()choices: (?=")/, () => t('choices: {0}', ''))
      .replace(/(?<=\(|", )default: (?=[^()]*\)$)/, () => t('default: {0}', '')),
  // A Chinese character takes two columns.
  displayWidth: (text) => stripVTControlCharacters(text).replaceAll(/[\u3000-\u9FFF\uFF01-\uFF60]/g, '..').length,
};

function translatePlaceholder(word: string): string {
  return word === '[options]' ? t('[options]') : word === '[command]' ? t('[command]') : word;
}

function translateHeading(heading: string): string {
  const headings: Record<string, string> = {
    'Usage:': t('Usage:'),
    'Arguments:': t('Arguments:'),
    'Options:': t('Options:'),
    'Global Options:': t('Global Options:'),
    'Commands:': t('Commands:'),
  };
  return headings[heading] ?? heading;
}

export function translatedErrors(command: Command): OutputConfiguration {
  return { outputError: (text, write) => write(translateError(text, command)) };
}

function missingArgument(name: string, { registeredArguments }: Command): string {
  const choices = registeredArguments.find((argument) => argument.name() === name)?.argChoices;
  return sentences(t('The argument <{0}> is missing.', name), choices && t('Choose one of: {0}.', choices.join(', ')));
}

function translateError(text: string, command: Command): string {
  const phrases: [RegExp, (...parts: string[]) => string][] = [
    [/^error: unknown command '(.*)'/, (name) => t('There is no command "{0}".', name)],
    [/^error: unknown option '(.*)'/, (name) => t('There is no option {0}.', name)],
    [/^error: missing required argument '(.*)'/, (name) => missingArgument(name, command)],
    [/^error: option '(.*)' argument missing/, (name) => t('The option {0} needs a value.', name)],
    [/^error: required option '(.*)' not specified/, (name) => t('The option {0} is required.', name)],
    [
      /^error: option '(.*)' cannot be used with option '(.*)'/,
      (one, other) => t('{0} cannot be used with {1}.', one, other),
    ],
    [/^error: too many arguments.*/, () => t('There are too many arguments. Put quotes around text that has spaces.')],
    [
      /^error: .* '(.*)' is invalid.*Allowed choices are (.*)\./,
      (value, all) => t('"{0}" is not one of: {1}.', value, all),
    ],
    [
      /^error: option '(.*)' argument '([^]*)' is invalid\./,
      (name, value) => t('"{0}" does not suit the option {1}.', value, name),
    ],
    [/\(Did you mean (?:one of )?(.*)\?\)/, (name) => t('Did you mean "{0}"?', name)],
  ];
  return phrases.reduce((result, [pattern, say]) => result.replace(pattern, (_all, ...parts) => say(...parts)), text);
}
