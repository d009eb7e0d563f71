import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { change } from '../change';
import { define, repeatable } from '../define';
import { presetKey, UsageError } from '../session';

export function addMcp(program: Command): void {
  define(
    program,
    'mcp <name> <target...>',
    t('Add an MCP server, by its command or its URL.'),
    'mcp notes --preset mine --env NOTES_TOKEN -- npx -y notes-mcp',
    'mcp docs https://example.com/mcp',
  )
    .option('--preset <id>', t('the preset that gets it; without one, the host'), presetKey)
    .option('--env <name>', t('an environment variable to pass on; for a URL, the bearer token'), repeatable)
    .action(
      (name: string, target: string[], { preset, env }: { preset?: string; env?: string[] }, command: Command) => {
        // Written like "plugin mine add …", it would give the host a server whose command is "add".
        if (target[0] === 'add' || (name === 'add' && target.length > 1))
          throw new UsageError(t('This command takes no "add". Write: {0}', 'mcp NAME --preset ID -- COMMAND'));
        return change(command, { name: 'addMcpServer', args: { preset, name, target, variables: env } });
      },
    );
}
