import { t } from '@vscode/l10n';
import { InvalidArgumentError, Option } from 'commander';
import type { Remark, Verdict } from '../probe/verdict';
import type { Workspace } from '../workspace/workspace';
import { colors, displayPath, paint, safe, withProgress } from './output';
import { presetKey } from './session';

// What `verify` and `preview --exact` share.

export function timeoutOption(): Option {
  return new Option('--timeout <seconds>', t('how long DSH may take to start, and again to mount')).argParser(
    (text) => {
      if (Number(text) > 0 && Number(text) <= 86_400) return Number(text);
      throw new InvalidArgumentError(t('Give a number of seconds.'));
    },
  );
}

export function askDsh(workspace: Workspace, id: string, timeout: number | undefined): Promise<Verdict> {
  const verifying = workspace.verify(presetKey(id), timeout ? { timeoutMs: timeout * 1000 } : {});
  return withProgress(t('Mounting "{0}" in DSH', id), verifying);
}

export function remarkLine({ severity, message, at }: Remark): string {
  const place = at ? `${colors.bold(`${displayPath(at.path)}:${at.range.start.line + 1}`)} ` : '';
  return `${place}${paint(severity)} ${safe(message)}`;
}

export function printRemarks({ remarks, notChecked, placeholders = [] }: Verdict, say: (line: string) => void): void {
  for (const remark of remarks) say(remarkLine(remark));
  if (placeholders.length > 0) say(colors.dim(t('Given placeholder values: {0}', placeholders.join(', '))));
  if (notChecked) say(notChecked);
}
