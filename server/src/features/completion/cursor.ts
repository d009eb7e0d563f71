import { nodeAt, pairHolding, type Node, type Span } from '../../yaml/nodes';
import { SourceFile } from '../../yaml/source-file';
import { lineEnd, lineStart, skipSpaces } from '../../yaml/text';

/** What is being typed, found in a repaired copy of the text around it. */
export interface Cursor {
  /** The text that a completion replaces. */
  readonly token: Span;
  /** Stands for the token in the repaired copy, whose offsets are its own. */
  readonly node: Node;
  readonly isKey: boolean;
  /** What must be written before the completion: a missing `- `, or the space after a colon. */
  readonly prefix: string;
  /** The key already has its colon. */
  readonly hasColon: boolean;
  /** At most a comment follows on the line and no bracket is open, so a plain `!!js` fits. */
  readonly endsLine: boolean;
  /** Nothing follows on the line and no bracket is open, so a completion may add lines. */
  readonly canAddLines: boolean;
  /** Indents an added line to the token's own map, counted from the line's first character. */
  readonly margin: string;
  /** The `[]` of a new file, which must go once the file has an entry. */
  readonly emptyList?: Span;
}

const MARK = 'dsh_cursor';
const EMPTY_LIST = /^\[\](?:[ \t]*\r?\n|(?=[ \t]|$))/m;
const SCRIPT = /(?<=:[ \t]+|- )!(?:!j?s?|!js[ \t].*)?$/;
const SCRIPT_AFTER = /^.*?(?=[ \t]+#|$)/;
const WORD_BEFORE = /(?:['"][^'"\s]*['"]?|[^\s'",[\]{}]*)$/;
const WORD_AFTER = /^(?:[^\s'",[\]{}:]|:(?=\S))*['"]?/;

export function cursorAt(file: SourceFile, offset: number): Cursor | undefined {
  const found = file.dialect === 'cordis' ? EMPTY_LIST.exec(file.text) : null;
  if (!found) return markedAt(file, offset);
  const { index } = found;
  const isOnIt = index <= offset && offset <= index + 2;
  const cursor = markedAt(file.splice(index, index + 2, '  '), isOnIt ? index : offset);
  if (isOnIt) return cursor && { ...cursor, token: file.span(index, index + 2) };
  const emptyList = file.span(index, index + found[0].length);
  return cursor && offset >= emptyList.end ? { ...cursor, emptyList } : undefined;
}

/** Half-typed YAML rarely parses, so the token gives way to a mark, in whichever spelling makes the text parse. */
function markedAt(file: SourceFile, offset: number): Cursor | undefined {
  const { text } = file;
  const [from, to] = [lineStart(text, offset), lineEnd(text, offset)];
  const before = text.slice(from, offset).slice(-1000);
  let typed = SCRIPT.exec(before)?.[0] ?? WORD_BEFORE.exec(before)?.[0] ?? '';
  const isGlued = /^[\w-]+:$|^-$/.test(typed) && typed !== 'cordis:';
  if (isGlued) typed = '';
  const start = offset - typed.length;
  const after = text.slice(offset, Math.min(to, offset + 1000));
  const end = offset + ((typed.startsWith('!') ? SCRIPT_AFTER : WORD_AFTER).exec(after)?.[0].length ?? 0);
  const [lead, rest] = [text.slice(from, start) + (isGlued ? ' ' : ''), text.slice(end, to)];
  if (/(^|\s)#/.test(lead)) return undefined;

  const hasColon = /^[ \t]*:/.test(rest);
  const isBare = /^[ \t]*(#.*)?$/.test(rest);
  const spellings = [['', MARK]];
  if (/^[ \t]*(- +)*$/.test(lead) && !hasColon) spellings.unshift(['', `${MARK}:`], ['- ', `${MARK}:`]);
  else if (isBare && /[[{]/.test(lead)) spellings.push(['', `${MARK}]`], ['', `${MARK}}`]);

  const region = regionAround(file, from, to);
  const head = text.slice(region.start, start) + (isGlued ? ' ' : '');
  // Front matter may not have its closing line yet.
  const tail = text.slice(end, region.end) + (file.path.endsWith('.md') ? '\n---' : '');
  for (const [dash = '', mark] of spellings) {
    const { root } = new SourceFile(file.path, head + dash + mark + tail).yaml;
    const node = nodeAt(root, head.length + dash.length + 1);
    // Between brackets, `a:` would parse as a map of its own.
    if (node?.value !== MARK || (mark === `${MARK}:` && isInBrackets(node.parent))) continue;
    const column = (node.parent?.contentStart ?? 0) - lineStart(node.file.text, node.parent?.contentStart ?? 0);
    return {
      token: file.span(start, end),
      node,
      isKey: pairHolding(node)?.key === node,
      prefix: isGlued ? ' ' : dash,
      hasColon,
      endsLine: isBare && !node.parent?.flow,
      canAddLines: rest.trim() === '' && !node.parent?.flow,
      margin: ' '.repeat(Math.max(0, column - (Math.min(start, skipSpaces(text, from)) - from))),
    };
  }
  return undefined;
}

const isInBrackets = (map: Node | undefined): boolean =>
  map?.parent?.kind === 'sequence' && map.parent.flow && map.file.text[map.contentStart] !== '{';

/** The top-level list entry that holds a line: all that its meaning depends on, and far less to parse than the file. */
function regionAround({ text, dialect }: SourceFile, from: number, to: number): { start: number; end: number } {
  if (dialect !== 'cordis') return { start: 0, end: text.length };
  const next = text.indexOf('\n- ', to);
  return { start: text.lastIndexOf('\n- ', from - 1) + 1, end: next < 0 ? text.length : next + 1 };
}
