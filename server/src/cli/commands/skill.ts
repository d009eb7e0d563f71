import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { change } from '../change';
import { define, oneOf, onlyWith, presetArgument } from '../define';
import { presetKey, UsageError } from '../session';

export function addSkill(program: Command): void {
  define(
    program,
    'skill',
    t("Switch, create, rename, copy or remove a preset's skills."),
    'skill mine new changelog',
    'skill mine off changelog',
    'skill mine copy changelog other',
  )
    .addArgument(presetArgument())
    .addArgument(oneOf('action', ['on', 'off', 'new', 'rename', 'copy', 'remove']))
    .argument('<name>')
    .argument('[to]', t('for rename, the new name; for copy, the preset'))
    .option('--user', t('switch it for the user rather than for the model'))
    .option('--description <text>', t('what a new skill is for'))
    .hook('preAction', onlyWith({ user: ['on', 'off'], description: ['new'] }))
    .action(
      (
        preset: string,
        action: string,
        skill: string,
        to: string | undefined,
        flags: { user?: boolean; description?: string },
        command: Command,
      ) => {
        if (to !== undefined && action !== 'rename' && action !== 'copy')
          throw new UsageError(t('{0} does not go with "{1}".', to, action));
        if (action === 'new')
          return change(command, { name: 'newSkill', args: { preset, name: skill, description: flags.description } });
        if (action === 'remove') return change(command, { name: 'removeSkill', args: { preset, skill } });
        if (action === 'on' || action === 'off')
          return change(command, {
            name: 'switchSkill',
            args: { preset, skill, on: action === 'on', flag: flags.user ? 'user-invocable' : undefined },
          });
        if (to === undefined) throw new UsageError(t('"{0}" needs one more argument.', action));
        return change(
          command,
          action === 'copy'
            ? { name: 'copySkill', args: { preset, skill, to: presetKey(to) } }
            : { name: 'renameSkill', args: { preset, skill, name: to } },
        );
      },
    );
}
