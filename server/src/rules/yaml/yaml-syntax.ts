import { t } from '@vscode/l10n';
import type { FileRole } from '../../model/home/file-roles';
import type { Span } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { strictErrorOf } from '../../yaml/strict';
import { say } from '../fixes';
import type { Rule } from '../rule';
import { explainSyntax, type Explanation } from './explain-syntax';
import { getPatchLoadFailure } from './load-failure';

export const yamlSyntax: Rule = {
  code: 'yaml-syntax',
  about:
    "The text is not valid in DSH's YAML dialect: js-yaml 4 with JSON types and `!!js`, or for patches from 0.2.3 the `yaml` package with the core schema, which also rejects under-indented continuation lines and a comment with no space before it. Common causes are an unquoted `@scope/name`, a colon in plain text, `!js`, tabs, a repeated key, and entries after `[]`.",
  file({ home, file, role, report }) {
    if (!['composition', 'patch', 'settings', 'metadata'].includes(role)) return;
    const { problems } = file.yaml;
    const failure = role === 'patch' && problems.length > 0 ? getPatchLoadFailure({ home, file }) : undefined;
    const outcome = failure?.outcome ?? getOutcome(role);

    const strict = role === 'settings' ? strictErrorOf(file) : undefined;
    const isTolerated = role === 'settings' && !strict;
    for (const { message, at, fix } of explainAll(file)) {
      report({
        at,
        severity: isTolerated || role === 'metadata' ? 'warning' : (failure?.severity ?? 'error'),
        isFinal: failure?.isSkipped,
        message: say(message, !isTolerated && outcome),
        fixes: [fix],
      });
    }
    if (strict && problems.length === 0)
      report({ at: strict.at, severity: 'error', message: say(t('Invalid YAML: {0}.', strict.message), outcome) });
  },
};

/** A conflict breaks many lines, and is one mistake. */
function explainAll(file: SourceFile): (Explanation & { at: Span })[] {
  const { problems } = file.yaml;
  const conflict = problems.length > 0 ? file.text.search(/^<{7} /m) : -1;
  if (conflict >= 0)
    return [{ at: file.span(conflict, conflict + 7), message: t('A merge conflict starts here. Keep one side.') }];
  return problems.map((problem) => {
    const { at = problem, ...explanation } = explainSyntax(problem);
    return { ...explanation, at };
  });
}

function getOutcome(role: FileRole): string {
  if (role === 'composition') return t('DSH lists the preset as broken.');
  return role === 'metadata' ? t('DSH silently ignores this whole file.') : t('DSH will not start.');
}
