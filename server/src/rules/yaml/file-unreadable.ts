import { t } from '@vscode/l10n';
import { LIMITS } from '../../base/limits';
import type { SourceFile } from '../../yaml/source-file';
import { lineEnd } from '../../yaml/text';
import { say } from '../fixes';
import type { Rule } from '../rule';
import { getPatchLoadFailure } from './load-failure';

export const fileUnreadable: Rule = {
  code: 'file-unreadable',
  about:
    'The file cannot be read, is past a limit on size, nesting or alias expansion, or is not UTF-8. DSH refuses UTF-16, and garbles text in other encodings.',
  file({ home, file, role, report }) {
    const { text, reading } = file;
    const whole = {
      at: file.span(0, Math.min(80, lineEnd(text, 0))),
      explains: { within: file.span(0, text.length) },
      isFinal: true,
    };
    const excess = reading.unreadable ?? excessOf(file);
    const isUtf16 = text.slice(0, 200).includes('\0');
    const failure = role === 'patch' && (excess || isUtf16) ? getPatchLoadFailure({ home, file }) : undefined;
    if (excess) {
      // The limits are ours, so DSH may still read the file.
      const outcome = failure?.isSkipped && t('If it cannot read the file either, DSH skips the whole bundle.');
      const message = say(t('This file was not checked: {0}.', excess), outcome);
      report({ ...whole, severity: failure?.severity ?? 'error', message });
    } else if (isUtf16) {
      const severity = role === 'metadata' || role === 'skill' ? 'warning' : (failure?.severity ?? 'error');
      report({
        ...whole,
        severity,
        message: say(
          t('This file is saved as UTF-16, which DSH cannot read. Save it as UTF-8.'),
          failure?.isSkipped && failure.outcome,
        ),
      });
    } else if (reading.lossy) {
      const offset = Math.max(0, text.indexOf('\uFFFD'));
      const message = t('This file is not UTF-8, so DSH will garble its non-ASCII text. Save it as UTF-8.');
      report({ at: file.span(offset, Math.min(text.length, offset + 1)), severity: 'warning', message });
    }
  },
};

function excessOf({ yaml: { problems } }: SourceFile): string | undefined {
  if (problems.some(({ reason }) => reason.startsWith('nesting'))) return t('it is nested too deeply');
  if (problems.some(({ reason }) => reason === 'text'))
    return t('with its aliases expanded, it is larger than {0} MiB', LIMITS.fileBytes / 2 ** 20);
  const isTooLarge = problems.some(({ reason }) => reason === 'nodes');
  return isTooLarge ? t('with its aliases expanded, it has more than {0} values', LIMITS.nodes) : undefined;
}
