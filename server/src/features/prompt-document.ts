import { t } from '@vscode/l10n';
import type { CompletionItem } from 'vscode-languageserver-types';
import { sentences } from '../base/sentences';
import { variableFaults } from '../model/prompt-faults';
import type { Mount } from '../model/rows/mount';
import type { Finding } from '../rules/rule';
import type { SourceFile } from '../yaml/source-file';
import { completeVariable } from './completion/complete';
import { variablesOf } from './preview/variables';

// Prompt text that is open as a Markdown document of its own.

export function checkPrompt(file: SourceFile, mount: Mount, isSection = false): Finding[] {
  return variableFaults(file.text, variablesOf(mount)).map(({ start, end, name, message }) => {
    const mayExist = name && mount.isOpen;
    return {
      rule: 'prompt-variable',
      at: file.span(start, end),
      severity: mayExist ? 'information' : isSection ? 'warning' : 'error',
      message: sentences(message, isSection ? t('The whole section is silently skipped.') : t('Every turn will fail.')),
      fixes: [],
    };
  });
}

export function completePrompt(file: SourceFile, offset: number, mount: Mount): CompletionItem[] {
  return completeVariable(file, offset, () => variablesOf(mount).map((label) => ({ label }))) ?? [];
}
