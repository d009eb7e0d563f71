import { t } from '@vscode/l10n';
import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { PLATFORMS } from '../model/code/script-scope';
import { TRANSLATED_HELP, translatedErrors } from './commander-text';
import { addCheck } from './commands/check';
import { addCompose } from './commands/compose';
import { addHelp } from './commands/help';
import { addHost } from './commands/host';
import { addInspection } from './commands/inspect';
import { addMaterialize } from './commands/materialize';
import { addMcp } from './commands/mcp';
import { addPluginCommands } from './commands/plugins';
import { addPresetCommands } from './commands/presets';
import { addPreview } from './commands/preview';
import { addPromptProfileCommands } from './commands/prompt-profiles';
import { addSharing } from './commands/sharing';
import { addSkill } from './commands/skill';
import { addVerify } from './commands/verify';
import { define, examplesText, repeatable } from './define';
import { workspaceFor } from './session';

export function createProgram(): Command {
  const program = new Command('dsh-preset')
    .description(t('Check, preview and safely change DeepSeek Harness (DSH) presets.'))
    .version(version, '-V, --version', t('print the version'))
    .helpOption('-h, --help', t('show help'))
    .helpCommand('help [command]', t('Show help for a command.'))
    .option('--home <dir>', t('the DSH home; else $DSH_HOME; else ~/.dsh'))
    .option('--dsh <dir>', t('the DSH installation; else $DSH_INSTALL_DIR; else it is looked for'))
    .option('--profile <name>', t('the profile; else web, or the only one there is'))
    .option('--patch <file>', t('an extra patch layer, as for dsh; repeatable'), repeatable)
    .option(
      '--target <version>',
      t(
        'check against this release instead of the installed one: exact (0.4.0-rc.2), or the newest of a line (0.4 or 0.2.2)',
      ),
    )
    .addOption(new Option('--platform <os>', t('the platform for !!js gates')).choices(PLATFORMS))
    .option('--ignore <rule>', t('silence a rule; repeatable'), repeatable)
    .option('--dry-run', t('print the diff and change nothing'))
    .option('--answer <choice>', t('answer a question that a change asks; repeatable'), repeatable)
    .configureHelp({
      showGlobalOptions: true,
      // With their arguments, the names would leave the descriptions no room in 80 columns.
      subcommandTerm: (command) => command.name(),
      visibleArguments: ({ registeredArguments }) =>
        registeredArguments.filter((each) => each.description || each.argChoices),
      ...TRANSLATED_HELP,
    })
    .addHelpText('after', examplesText('list', 'new mine --from standard', 'check mine', 'help plugin'))
    .exitOverride();
  program.configureOutput(translatedErrors(program));
  for (const add of [
    addCheck,
    addInspection,
    addCompose,
    addPreview,
    addVerify,
    addPresetCommands,
    addMaterialize,
    addPluginCommands,
    addHost,
    addMcp,
    addSkill,
    addPromptProfileCommands,
    addSharing,
    addLsp,
    addHelp,
  ])
    add(program);
  return program;
}

function addLsp(program: Command): void {
  define(program, 'lsp', t('Run the language server, for any editor.'), 'lsp --stdio')
    .option('--stdio', t('talk over standard input and output (the default)'))
    // VS Code's client adds options of its own.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (_flags: unknown, command: Command) => {
      const [{ createConnection }, { Server }] = await Promise.all([
        import('vscode-languageserver/node'),
        import('../lsp/server'),
      ]);
      const connection = command.args.includes('--node-ipc')
        ? createConnection()
        : createConnection(process.stdin, process.stdout);
      new Server(connection, workspaceFor(command)).listen();
    });
}
