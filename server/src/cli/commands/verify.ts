import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { askDsh, printRemarks, timeoutOption } from '../ask-dsh';
import { define } from '../define';
import { colors, print, printJson, safe, warn } from '../output';
import { open } from '../session';

interface Flags {
  readonly json?: boolean;
  readonly timeout?: number;
}

export function addVerify(program: Command): void {
  define(
    program,
    'verify <id>',
    t(
      "Mount a preset in the installed DSH, on a scratch copy of the home, and send one message to a mock model. This runs the preset's code.",
    ),
    'verify mine',
    'verify ./my-preset --json',
  )
    .option('--json', t('print JSON'))
    .addOption(timeoutOption())
    .action(runVerify);
}

async function runVerify(id: string, flags: Flags, command: Command): Promise<void> {
  const workspace = await open(command);
  const { installation, release, platform } = workspace.home().setup;
  if (installation && (installation.version !== release.version || platform !== process.platform))
    warn(t('--target and --platform do not apply: this runs the installed DSH {0}, here.', installation.version));
  const verdict = await askDsh(workspace, id, flags.timeout);
  const { ok, exact } = verdict;
  if (!ok) process.exitCode = 1;
  if (flags.json) return printJson(verdict);
  printRemarks(verdict, print);
  if (verdict.notChecked) print(colors.yellow(t('"{0}" was not checked.', safe(id))));
  else if (!ok) print(colors.red(t('DSH rejects "{0}".', safe(id))));
  else if (exact) {
    const counts = [exact.tools.length, exact.text.length];
    print(colors.green(t('DSH mounts "{0}". Tools: {1}, prompt characters: {2}.', safe(id), ...counts)));
  }
}
