import { t } from '@vscode/l10n';
import { nodeAt, pairHolding } from '../yaml/nodes';
import type { SourceFile } from '../yaml/source-file';
import { blockEnd, columnOf, lineEnd, lineStart, skipSpaces, skipTrivia } from '../yaml/text';
import { rewrite } from './fixes';
import type { Finding, Fix } from './rule';

const DIRECTIVE = /(?<=^|[ \t])#[ \t]*dsh-ignore(-file)?(?![\w-])((?:[ \t,]+[a-z][a-z-]*)*)/gm;

/**
 * Drops the findings that a comment silences. `# dsh-ignore rule` covers its own line, or standing alone the next
 * one, with all that is indented under it; `# dsh-ignore-file rule` covers the file. With no rule named, it covers all.
 * The findings come in the order of the text.
 */
export function withoutSilenced(file: SourceFile, findings: Finding[]): Finding[] {
  const { text } = file;
  if (findings.length === 0 || !text.includes('dsh-ignore')) return findings;
  const comments = [...text.matchAll(DIRECTIVE)].filter(({ index }) => !isInText(file, index));
  const directives = comments.map(({ index, 1: wholeFile, 2: names = '' }) => {
    const first = skipSpaces(text, lineStart(text, index));
    const subject = first === index ? skipTrivia(text, index) : first;
    const [start, end] = wholeFile
      ? [0, text.length]
      : [lineStart(text, index), blockEnd(text, subject, columnOf(text, subject))];
    return { start, end, rules: names.split(/[\s,]+/).filter(Boolean) };
  });
  const ahead = directives.toSorted((a, b) => b.start - a.start);
  let inForce: typeof directives = [];
  return findings.filter(({ at, rule }) => {
    while ((ahead.at(-1)?.start ?? Infinity) <= at.start) inForce.push(...ahead.splice(-1));
    inForce = inForce.filter(({ end }) => at.start <= end);
    return !inForce.some(({ rules }) => rules.length === 0 || rules.includes(rule));
  });
}

function isInText(file: SourceFile, offset: number): boolean {
  const node = nodeAt(file.yaml.root, offset);
  // The first line of a block scalar can end with a real comment.
  return (
    !!node && 'style' in node && offset > (node.style === 'block' ? lineEnd(file.text, node.contentStart) : node.start)
  );
}

export function silencingFix({ at: { file, start }, rule }: Finding): Fix | undefined {
  if (file.path.endsWith('.json') || start < file.yamlSpan.start || file.yamlSpan.end === 0) return undefined;
  // A comment cannot stand inside a text that spans lines.
  const node = nodeAt(file.yaml.root, start);
  const anchor = node && 'style' in node ? (pairHolding(node)?.key.start ?? node.start) : start;
  const line = lineStart(file.text, anchor);
  const comment = `${file.text.slice(line, skipSpaces(file.text, line))}# dsh-ignore ${rule}\n`;
  return { ...rewrite(t('Ignore {0} here', rule), file.span(line, line), comment), isGuess: true };
}
