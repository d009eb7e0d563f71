import type { Command } from 'commander';
import { contributes } from '../../package.json';
import labels from '../../package.nls.json';
import { createProgram } from '../../server/src/cli/program';

const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
const label = (key: string): string => (labels as Record<string, string>)[key.slice(1, -1)] ?? key;
const table = (headings: string[], rows: string[][]): string =>
  [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

function commandRows(command: Command, prefix = ''): string[][] {
  if (command.commands.length > 0)
    return command.commands.flatMap((child) => commandRows(child, command.parent ? `${command.name()} ` : ''));
  const names = command.registeredArguments.map((argument) => {
    const name = argument.argChoices?.join('|') ?? `${argument.name().toUpperCase()}${argument.variadic ? '…' : ''}`;
    return argument.required ? name : `[${name}]`;
  });
  const options = command.options.map(({ flags, description }) => `<br>\`${flags}\`: ${description}`);
  return [[`\`${[prefix + command.name(), ...names].join(' ')}\``, command.description() + options.join('')]];
}

/** `docs/reference.md`, from the command line's definitions and the extension's manifest. */
export function referencePage(): string {
  const program = createProgram();
  const settings = Object.entries(contributes.configuration.properties);
  return `<!-- Written by \`npm run generate:docs\`. -->

# Reference

## Command line

${table(['Command', 'What it does'], commandRows(program))}

${table(
  ['Global option', 'Meaning'],
  program.options.map(({ flags, description }) => [`\`${flags}\``, description]),
)}

## VS Code settings

${table(
  ['Setting', 'Meaning'],
  settings.map(([name, { markdownDescription }]) => [`\`${name}\``, label(markdownDescription)]),
)}

## VS Code commands

${table(
  ['Command', 'Id'],
  contributes.commands.map(({ title, command }) => [label(title), `\`${command}\``]),
)}
`;
}
