import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { change } from '../change';
import { define, oneOf } from '../define';

export function addMaterialize(program: Command): void {
  define(
    program,
    'materialize',
    t('Write, refresh or remove ptc-cordis: Code Mode with the Cordis tools.'),
    'materialize ptc-cordis',
    'materialize ptc-cordis --no-workflow',
  )
    .addArgument(oneOf('preset', ['ptc-cordis']))
    // With both forms and no default, one that is not given keeps what was chosen before.
    .option('--workflow', t('turn the workflow tool on where DSH has one (the default)'))
    .option('--no-workflow', t('turn the workflow tool off'))
    .option('--git-bash', t('use Git Bash on Windows, with dsh-gitbash-shell'))
    .option('--no-git-bash', t('use the usual shell, as at first'))
    .option('--remove', t('remove the preset, unless you have changed it'))
    .action((_preset: string, args: { workflow?: boolean; gitBash?: boolean; remove?: boolean }, command: Command) =>
      change(command, { name: 'materialize', args }),
    );
}
