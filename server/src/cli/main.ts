import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { Refusal } from '../base/refusal';
import { errorCode } from '../disk/read-file';
import { speak } from '../disk/translations';
import { colors, safe, warn } from './output';
import { createProgram } from './program';
import { UsageError } from './session';

function statusFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isExpected =
    error instanceof Refusal || error instanceof UsageError || (error instanceof Error && 'syscall' in error);
  if (!isExpected) throw error;
  warn(colors.red(safe(error.message)));
  return error instanceof UsageError ? 2 : 1;
}

/** Windows sets no variables. Asking elsewhere would only cost time. */
const windowsLocale = (): string | undefined =>
  process.platform === 'win32' ? new Intl.DateTimeFormat().resolvedOptions().locale : undefined;

// Exiting, unlike dying of the signal, ends the processes that we started and removes their scratch folders.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? process.exitCode : 1));

speak(process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG || windowsLocale());
createProgram()
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = statusFor(error)));
