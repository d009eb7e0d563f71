import { t } from '@vscode/l10n';
import { sentences } from '../base/sentences';
import type { Finding, Severity } from '../rules/rule';
import type { Status } from '../workspace/workspace';
import type { Span } from '../yaml/nodes';
import { rangeOf } from '../yaml/source-file';
import { colors, displayPath, paint, print, printJson, safe } from './output';

function placeOf(span: Span): { file: string; line: number; column: number; endLine: number; endColumn: number } {
  const { start, end } = rangeOf(span);
  return {
    file: span.file.path,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function cite(span: Span): string {
  const { file, line, column } = placeOf(span);
  return `${displayPath(file)}:${line}:${column}`;
}

function text(findings: readonly Finding[], fileCount: number, { release, installation }: Status): void {
  const shown = findings.filter(({ severity }) => severity !== 'hint');
  for (const { at, severity, message, rule, related = [] } of shown) {
    print(`${colors.bold(cite(at))} ${paint(severity)} ${safe(message)} ${colors.dim(rule)}`);
    for (const item of related.filter((other) => other.at.file.path).slice(0, 3))
      print(colors.dim(`  ${cite(item.at)} ${safe(item.message)}`));
  }
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const fixable = shown.filter(
    ({ severity, fixes: [fix] }) => severity !== 'information' && fix && !fix.isGuess,
  ).length;
  const summary = t('Errors: {0}, warnings: {1}, files: {2}.', count('error'), count('warning'), fileCount);
  const judge =
    installation?.version === release
      ? t('Judged by the installed DSH {0}.', release)
      : t('Judged by the bundled catalog for DSH {0}.', release);
  if (shown.length > 0) print();
  const tint = count('error') > 0 ? colors.red : colors.green;
  print(sentences(tint(summary), colors.dim(judge), fixable > 0 && t('--fix can mend: {0}.', fixable)));
}

function json(findings: readonly Finding[]): void {
  printJson(
    findings.map(({ at, severity, rule, message, fixes }) => ({
      ...placeOf(at),
      severity,
      rule,
      message,
      fixes: fixes.map(({ title }) => title),
    })),
  );
}

/** GitHub Actions' workflow commands, which annotate a pull request. */
function github(findings: readonly Finding[]): void {
  const escape = (value: string, special = /[%\r\n]/g): string => safe(value).replaceAll(special, encodeURIComponent);
  for (const { at, severity, rule, message } of findings.filter((finding) => finding.severity !== 'hint')) {
    const { file, line, column, endLine, endColumn } = placeOf(at);
    const path = escape(displayPath(file).replaceAll('\\', '/'), /[%\r\n:,]/g);
    print(
      `::${severity === 'information' ? 'notice' : severity} file=${path},line=${line},col=${column},endLine=${endLine},endColumn=${endColumn},title=${rule}::${escape(message)}`,
    );
  }
}

export const FORMATS = { text, json, github };
export type Format = keyof typeof FORMATS;
