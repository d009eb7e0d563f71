import { isAbsolute, relative } from 'node:path';
import { t } from '@vscode/l10n';
import { createColors } from 'picocolors';
import type { Severity } from '../rules/rule';

/** picocolors alone would also colour a pipe on Windows and in CI. */
export const colors = createColors(
  !process.env.NO_COLOR && (!!process.stdout.isTTY || /^[1-3]$|^true$/.test(process.env.FORCE_COLOR ?? '')),
);

/** Text from users' files must not drive the terminal. Line breaks and tabs stay. */
export const safe = (text: string): string => text.replaceAll(/[^\P{Cc}\t\n\r]|\r(?!\n)/gu, '\uFFFD');

export const print = (line = ''): void => void process.stdout.write(`${line}\n`);
export const warn = (line: string): void => void process.stderr.write(`${line}\n`);
export const printJson = (value: unknown): void => print(JSON.stringify(value, undefined, 2));

const nameOf = (severity: Severity): string =>
  ({ error: t('error'), warning: t('warning'), information: t('information'), hint: t('hint') })[severity];

export function paint(severity: Severity, text = nameOf(severity)): string {
  return { error: colors.red, warning: colors.yellow, information: colors.blue, hint: colors.dim }[severity](text);
}

export function displayPath(path: string): string {
  const short = relative(process.cwd(), path);
  return safe(short.startsWith('..') || isAbsolute(short) ? path : short);
}

export function printDiff(diff: string): void {
  const paintLine = (line: string): string =>
    line.startsWith('+')
      ? colors.green(line)
      : line.startsWith('-')
        ? colors.red(line)
        : line.startsWith('@@')
          ? colors.cyan(line)
          : line;
  print(safe(diff).trimEnd().split('\n').map(paintLine).join('\n'));
}

/** In a terminal, says what is going on for as long as it is. */
export async function withProgress<T>(title: string, work: Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return work;
  stderr.write(colors.dim(`${safe(title)}…`));
  return work.finally(() => {
    stderr.cursorTo(0);
    stderr.clearLine(0);
  });
}
