import { sourceOf, type Collection, type Expression, type Node, type Scalar } from './nodes';
import { columnOf, lineEnd, lineStart, trimEnd } from './text';

// A prefilter for text that js-yaml accepted. It recognises only constructs to which the `yaml` package gives the same
// value, so a mismatch means "unknown". Each `match` function returns the offset after its node, or `NO_MATCH`.

const NO_MATCH = -1;
/** Control characters, a lone CR, and characters that only one of the parsers treats as a line break or a mark. */
const SPECIAL_CHARACTER = /[^\t\n\r -~\u00A0-\u2027\u202A-\uFEFE\uFF00-\uFFFD]|\r(?!\n)/;
/** Numbers in only one of the schemas: `0b1`, `-0x1`, `+0o1`, `-.5`, `-0`, and those that overflow a double. */
const AMBIGUOUS_NUMBER = /^(?:[-+]?0b|[-+]0[xo]|[-+]\.\d|-0+$|[-+]?[\d.]+[eE][-+]?\d{2}|[-+]?[\d.][\da-fA-Fxo.]{15})/;
const INDICATOR_FIRST = /^(?:[-?:](?![\w./-])|[,[\]{}%@`]|---|\.\.\.)/;
const PROPERTIES = /^(?:!!js +|&[\w-]+(?: +| *\r?\n *))$/;
const BLOCK_HEADER = /^[|>][-+]?(?: +#.*| *)\r?\n( +)[^ \t\r\n]/;
/** The `yaml` package limits an implicit key to 1024 characters. */
const MAX_KEY_LENGTH = 1000;

/** Whether both parsers read the text from `start` to `end`, which holds only `root`, alike. */
export function isCommonDocument(root: Node, start: number, end: number): boolean {
  return isCommonRemainder(root, start, matchNode(root, start, -1, false), end);
}

/** The same for one entry of a top-level block list, whose dash is at `start`. */
export function isCommonEntry(entry: Node, start: number, end: number): boolean {
  return isCommonRemainder(entry, start, matchNode(entry, start + 1, 0, false), end);
}

function isCommonRemainder({ file: { text } }: Node, start: number, matchEnd: number, end: number): boolean {
  return (
    matchEnd !== NO_MATCH && skipSeparation(text, matchEnd) === end && !SPECIAL_CHARACTER.test(text.slice(start, end))
  );
}

/** Returns the offset after the comments and the `---` line that open a document. */
export function skipHeader(text: string): number {
  const first = skipSeparation(text, 0);
  const hasMarker = columnOf(text, first) === 0 && /^---\r?\n/.test(text.slice(first, first + 5));
  const end = hasMarker ? skipSeparation(text, first + 3) : first;
  return SPECIAL_CHARACTER.test(text.slice(0, end)) ? 0 : end;
}

/** As `skipTrivia`, but stops at a tab and at a comment with no white space before it. */
function skipSeparation(text: string, offset: number): number {
  for (;;) {
    const char = text[offset];
    if (char === ' ' || char === '\n' || char === '\r') offset++;
    else if (char === '#' && (offset === 0 || text[offset - 1] === ' ' || text[offset - 1] === '\n'))
      offset = lineEnd(text, offset);
    else return offset;
  }
}

/** Returns the offset of the next token, which must be on the line of `offset` or at `minColumn` or beyond. */
function findToken(text: string, offset: number, minColumn: number): number {
  if (offset === NO_MATCH) return NO_MATCH;
  const start = skipSeparation(text, offset);
  for (let index = start - 1; index >= offset; index--)
    if (text[index] === '\n') return start - index - 1 >= minColumn ? start : NO_MATCH;
  return start;
}

/** `indent` is the column of the enclosing block collection. */
function matchNode(node: Node, offset: number, indent: number, isInFlow: boolean): number {
  const { start, contentStart, end } = node;
  const { text } = node.file;
  if (start === end) return isInFlow ? NO_MATCH : offset;
  const isBlock = 'flow' in node && !node.flow && !node.aliasOf;
  const minColumn = isBlock && node.kind === 'sequence' && node.parent?.kind === 'mapping' ? indent : indent + 1;
  if (findToken(text, offset, minColumn) !== start) return NO_MATCH;
  // The `yaml` package takes the indentation of a scalar from a comment line before it.
  if (!isBlock && start > offset + 1 && !isInFlow && text.slice(offset, start).includes('#')) return NO_MATCH;
  if (node.aliasOf) return /^\*[\w-]+$/.test(sourceOf(node)) ? end : NO_MATCH;
  if (contentStart > start) {
    const properties = text.slice(start, contentStart);
    if (!PROPERTIES.test(properties) || properties.includes('\n') !== isBlock) return NO_MATCH;
    if (isBlock && columnOf(text, contentStart) < minColumn) return NO_MATCH;
  }
  if ('style' in node) return matchScalar(node, indent, isInFlow);
  if (node.flow) return matchFlowCollection(node, indent, isInFlow);
  return isInFlow ? NO_MATCH : matchBlockCollection(node, offset);
}

function matchBlockCollection(node: Collection, parentOffset: number): number {
  const { text } = node.file;
  const line = lineStart(text, node.contentStart);
  const column = node.contentStart - line;
  if (node.parent?.kind === 'mapping' && line <= parentOffset) return NO_MATCH;
  let offset = node.contentStart;
  for (const child of node.kind === 'mapping' ? node.pairs : node.items) {
    const start = skipSeparation(text, offset);
    if (offset > node.contentStart && (start - column <= offset || text[start - column - 1] !== '\n')) return NO_MATCH;
    if (columnOf(text, start) !== column) return NO_MATCH;
    if ('key' in child) offset = matchKey(child.key, start, false);
    else offset = text[start] === '-' ? start + 1 : NO_MATCH;
    if (offset !== NO_MATCH) offset = matchNode('key' in child ? child.value : child, offset, column, false);
    if (offset === NO_MATCH) break;
  }
  return offset;
}

function matchFlowCollection(node: Collection, indent: number, isInFlow: boolean): number {
  const { text } = node.file;
  if (text[node.contentStart] !== (node.kind === 'mapping' ? '{' : '[')) return NO_MATCH;
  // The `yaml` package rejects an unindented comment after a plain scalar.
  if (!isInFlow && sourceOf(node).includes('\n#')) return NO_MATCH;
  let offset = node.contentStart + 1;
  for (const child of node.kind === 'mapping' ? node.pairs : node.items) {
    if ('key' in child) offset = matchKey(child.key, findToken(text, offset, indent + 1), true);
    if (offset !== NO_MATCH) offset = matchNode('key' in child ? child.value : child, offset, indent, true);
    if (offset === NO_MATCH) return NO_MATCH;
    if (text[offset] === ',') offset++;
  }
  // The outermost closing bracket may be in the column of its key.
  return findToken(text, offset, isInFlow ? indent + 1 : indent) === node.end - 1 ? node.end : NO_MATCH;
}

/** Matches a single-line key at `start`, and its colon. */
function matchKey(key: Node, start: number, isInFlow: boolean): number {
  const { text } = key.file;
  if (key.kind !== 'scalar' || key.aliasOf || key.value === null || key.style === 'block') return NO_MATCH;
  if (key.contentStart !== start || key.start !== start || key.end - start > MAX_KEY_LENGTH) return NO_MATCH;
  return text[key.end] === ':' && matchScalar(key, Infinity, isInFlow) !== NO_MATCH ? key.end + 1 : NO_MATCH;
}

function matchScalar(node: Scalar | Expression, indent: number, isInFlow: boolean): number {
  const { style, contentStart, end } = node;
  const { text } = node.file;
  const source = text.slice(contentStart, end);
  if (style === 'empty') return NO_MATCH;
  // An untagged expression is a `__jsExpr` map that only js-yaml's releases evaluate.
  if (node.kind === 'expression' && !text.startsWith('!!js', node.start)) return NO_MATCH;
  if (style === 'block') return isCommonBlockScalar(node, source, indent) ? end : NO_MATCH;
  if (style === 'plain' && (INDICATOR_FIRST.test(source) || AMBIGUOUS_NUMBER.test(source))) return NO_MATCH;
  if (style === 'plain' && isInFlow && source.endsWith(':')) return NO_MATCH;
  if (style === 'double' && /\\(?:U|\r?\n[ \t]*\r?\n|[ \t]+\r?\n)/.test(source)) return NO_MATCH;
  for (let index = source.indexOf('\n'); index >= 0; index = source.indexOf('\n', index + 1)) {
    let first = index + 1;
    while (source[first] === ' ') first++;
    const isEmptyLine = source[first] === '\n' || source[first] === '\r';
    if (indent === Infinity || (!isEmptyLine && first - index - 1 <= Math.max(0, indent))) return NO_MATCH;
  }
  return end;
}

/** The parsers differ on explicit indentation, leading tabs, and lines of only spaces at either end. */
function isCommonBlockScalar({ file: { text }, end }: Node, source: string, indent: number): boolean {
  const contentIndent = BLOCK_HEADER.exec(source)?.[1]?.length ?? 0;
  if (contentIndent <= Math.max(0, indent) || /\n *\t/.test(source)) return false;
  const next = skipSeparation(text, end);
  const tail = text.slice(lineStart(text, trimEnd(text, 0, end)), next);
  return !/\n +\r?\n/.test(tail) && !(next === text.length && /\n +$/.test(tail));
}
