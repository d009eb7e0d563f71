import { t } from '@vscode/l10n';
import { Option, type Command } from 'commander';
import { storedPath } from '../../disk/spelling';
import { PLUGIN_TEMPLATES, type PluginTemplate } from '../../edits/templates';
import { change } from '../change';
import { assignment, define, oneOf, onlyWith, presetArgument, repeatable } from '../define';

interface Flags {
  readonly set?: Record<string, unknown>;
  readonly template?: PluginTemplate;
  readonly block?: string[];
}

export function addPluginCommands(program: Command): void {
  define(
    program,
    'plugin',
    t("Switch, add or remove a preset's rows, or start a plugin of its own."),
    'plugin mine off tool-web',
    'plugin mine add tool-todo',
    'plugin mine new read-only --template guard --block write --block edit',
  )
    .addArgument(presetArgument())
    .addArgument(oneOf('action', ['on', 'off', 'add', 'remove', 'new']))
    .argument('<row>', t("a row's id or module; for add, a module; for new, a name"))
    .option('--set <key=value>', t('a config value'), assignment)
    .addOption(new Option('--template <template>', t('what a new plugin does')).choices(Object.keys(PLUGIN_TEMPLATES)))
    .option('--block <tool>', t('a tool for a guard to block'), repeatable)
    .hook('preAction', onlyWith({ set: ['add'], template: ['new'], block: ['new'] }))
    .action((preset: string, action: string, row: string, flags: Flags, command: Command) => {
      if (action === 'add')
        return change(command, { name: 'addRow', args: { preset, module: row, config: flags.set } });
      if (action === 'new')
        return change(command, {
          name: 'newPlugin',
          args: {
            preset,
            name: row,
            template: flags.template ?? (flags.block ? 'guard' : 'tool'),
            tools: flags.block,
          },
        });
      return change(
        command,
        action === 'remove'
          ? { name: 'removeRow', args: { preset, row } }
          : { name: 'switchPresetRow', args: { preset, row, on: action === 'on' } },
      );
    });

  define(
    program,
    'reload <file>',
    t('Make DSH load an edited local plugin anew, by raising the ?v= of its rows.'),
    'reload ~/.dsh/.agent-presets/mine/word-count.mjs',
  ).action((file: string, _flags: unknown, command: Command) =>
    change(command, { name: 'bumpPluginVersion', args: { file: storedPath(file) } }),
  );
}
