import { t } from '@vscode/l10n';
import { isSecretPath } from '../../model/secrets';
import { parseScript } from '../../yaml/javascript';
import {
  pairHolding,
  pathOf,
  sourceOf,
  stringOf,
  walk,
  type Expression,
  type Node,
  type Scalar,
} from '../../yaml/nodes';
import { renderFlow } from '../../yaml/render';
import { lineEnd, trimEnd } from '../../yaml/text';
import { rewrite } from '../fixes';
import type { Check, Rule } from '../rule';

const PROSE_KEYS = /^(text|prefix|suffix|persona|section|description|whenToUse|title|body)$/;

export const commentCutsText: Rule = {
  code: 'comment-cuts-text',
  about: 'In unquoted text, a `#` after a space starts a comment, and DSH never sees the rest of the line.',
  node: checkNode,
  file(check) {
    if (check.role === 'metadata' || check.role === 'skill')
      walk(check.file.yaml.root, (node) => checkNode(node, check));
  },
};

function checkNode(node: Node, { report }: Check): void {
  const { file, end } = node;
  if (!('style' in node) || (node.style !== 'plain' && node.style !== 'empty') || !file.text.startsWith(' #', end))
    return;
  const rest = file.span(end + 1, trimEnd(file.text, end, lineEnd(file.text, end)));
  if (!isCut(node, sourceOf(rest))) return;
  const whole = file.span(node.style === 'empty' ? rest.start : node.contentStart, rest.end);
  const kept = node.kind === 'expression' ? node.code : String(node.value);
  const text = node.style === 'empty' ? sourceOf(rest) : `${kept} ${sourceOf(rest)}`;
  report({
    at: rest,
    severity: 'warning',
    message: t('This "#" starts a comment, so DSH drops the rest of the line. Put the text in quotes.'),
    fixes: [rewrite(t('Add quotes'), whole, renderFlow(text))],
    explains: { within: file.span(pairHolding(node)?.key.start ?? node.start, rest.end) },
  });
}

/** Whether a comment reads as the rest of the value before it. */
function isCut(node: Scalar | Expression, comment: string): boolean {
  if (node.kind === 'expression')
    return !!parseScript(node.code).error && !parseScript(`${node.code} ${comment}`).error;
  const isProse = PROSE_KEYS.test(pairHolding(node)?.name ?? '');
  const text = stringOf(node) ?? '';
  // People put a space after the `#` of a real comment, and seldom let one finish a sentence.
  if (/^#([\s#]|$)/.test(comment)) return isProse && /\p{L}$/u.test(text) && /^#+ [\p{Ll}\d].*[.!?]$/u.test(comment);
  return isProse || text.includes(' ') || (node.style === 'empty' && isSecretPath(pathOf(node)));
}
