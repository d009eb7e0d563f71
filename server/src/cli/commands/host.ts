import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { change } from '../change';
import { assignment, define, oneOf, onlyWith } from '../define';

export function addHost(program: Command): void {
  define(
    program,
    'host',
    t("Switch or configure a host row, through the profile's patch."),
    'host off session-title-llm',
    'host config agent-default-model --set model=deepseek-v4-pro',
  )
    .addArgument(oneOf('action', ['on', 'off', 'config']))
    .argument('<row>')
    .option('--set <key=value>', t('a config value'), assignment)
    .hook('preAction', onlyWith({ set: ['config'] }))
    .action((action: string, row: string, { set }: { set?: Record<string, unknown> }, command: Command) =>
      change(
        command,
        action === 'config'
          ? { name: 'configureHostRow', args: { row, values: set } }
          : { name: 'switchHostRow', args: { row, on: action === 'on' } },
      ),
    );
}
