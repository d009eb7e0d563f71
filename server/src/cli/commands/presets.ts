import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { change } from '../change';
import { define, oneOf, presetArgument } from '../define';
import { presetKey } from '../session';

export function addPresetCommands(program: Command): void {
  define(
    program,
    'new <id>',
    t('Create a preset, as a copy of another with its skills and local files.'),
    'new reviewer --from standard',
  )
    .option('--from <id>', t('the preset to copy; without it, only a persona'), presetKey)
    .option('--name <name>', t("the name in DSH's picker"))
    .action((id: string, flags: { from?: string; name?: string }, command: Command) =>
      change(command, { name: 'createPreset', args: { id, ...flags } }),
    );

  define(
    program,
    'set',
    t("Change a preset's name, description, order, prompt or id."),
    'set reviewer name "Code reviewer"',
    'set reviewer prompt "You review pull requests."',
  )
    .addArgument(presetArgument())
    .addArgument(oneOf('field', ['name', 'description', 'order', 'prompt', 'id']))
    .argument('<text>')
    // A prompt may well start with a dash.
    .allowUnknownOption()
    .action(
      (
        preset: string,
        field: 'name' | 'description' | 'order' | 'prompt' | 'id',
        text: string,
        _flags: unknown,
        command: Command,
      ) => {
        if (field === 'prompt') return change(command, { name: 'setPrompt', args: { preset, text } });
        return change(
          command,
          field === 'id'
            ? { name: 'changeId', args: { preset, id: text } }
            : { name: 'setMetadata', args: { preset, field, value: text } },
        );
      },
    );

  define(program, 'default', t('Make a preset the default for new sessions.'), 'default reviewer')
    .addArgument(presetArgument())
    .action((preset: string, _flags: unknown, command: Command) =>
      change(command, { name: 'setDefault', args: { preset } }),
    );

  define(program, 'remove', t('Delete a preset. "undo" brings it back.'), 'remove reviewer')
    .addArgument(presetArgument())
    .action((preset: string, _flags: unknown, command: Command) =>
      change(command, { name: 'removePreset', args: { preset } }),
    );

  define(
    program,
    'undo',
    t('Take back the last change that was made here or in the editor.'),
    'undo',
    'undo --dry-run',
  ).action((_flags: unknown, command: Command) => change(command, { name: 'undo' }));
}
