import { isRecord } from '../base/collections';
import { isJs } from './dialect';
import { pairHolding, type Collection, type Mapping, type Node, type Pair, type Sequence } from './nodes';
import { renderBlock, renderFlow, Verbatim } from './render';
import type { SourceFile } from './source-file';
import { columnOf, indent, lineEnd, lineStart, nextLine, skipSpaces, skipTrivia } from './text';

/** A change to a file's text. `text` has LF line ends. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

// Each function lists ways to make one change, the most readable first. The editor takes the first that reads back right.

const insertion = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });
const isCollection = (value: unknown): boolean => Array.isArray(value) || (isRecord(value) && !isJs(value));
const isInFlow = (node: Node): boolean => node.parent?.flow === true;

/** A comment with nothing before it but a tag, an anchor or the header of a block scalar. */
const HEADER_COMMENT = /^(?:[ \t]+[!&|>]\S*)*([ \t]+#.*)/;

/** Lines added after the line that holds `offset`. */
function linesAfter(file: SourceFile, offset: number, column: number, text: string): Splice {
  return insertion(lineEnd(file.text, offset), `\n${indent(text, column)}`);
}

export function dashOf(item: Node): number {
  const list = item.parent as Sequence;
  const previous = list.items[list.items.indexOf(item) - 1];
  return skipTrivia(item.file.text, previous?.end ?? list.contentStart);
}

export function* replacing(node: Node, value: unknown): Iterable<Splice> {
  const { file, start, end } = node;
  const { text } = file;
  if (typeof value === 'string' && node.kind === 'scalar' && !node.aliasOf && !value.includes('\n')) {
    if (node.style === 'single') yield { start, end, text: `'${value.replaceAll("'", "''")}'` };
    if (node.style === 'double') yield { start, end, text: JSON.stringify(value) };
  }
  if (!node.parent) yield { start, end, text: indent(renderBlock(value), columnOf(text, start)).trimStart() };
  else if (!isInFlow(node)) yield* replacingInBlock(node, value);
  const isBareKey = pairHolding(node)?.key.end === start && start === end;
  yield { start, end, text: (isBareKey ? ': ' : gapBefore(node)) + renderFlow(value) };
}

const gapBefore = ({ file, start, end }: Node): string => (start === end && file.text[start - 1] !== ' ' ? ' ' : '');

/** Replaces a value of a block map or list. A comment on its key's line, or after its end, is kept on the key's line. */
function* replacingInBlock(node: Node, value: unknown): Iterable<Splice> {
  const { file, start, end } = node;
  const { text } = file;
  const pair = pairHolding(node);
  const owner = pair ? pair.key.start : dashOf(node);
  const [head = '', ...body] = indent(renderBlock(pair ? { k: value } : [value]), columnOf(text, owner))
    .trimStart()
    .slice(pair ? 'k:'.length : '-'.length)
    .split('\n');
  const isBlock = 'flow' in node ? !node.flow : node.style === 'block';
  if (body.length === 0 && !(isBlock && !node.aliasOf) && !isCollection(value))
    yield { start, end, text: gapBefore(node) + head.slice(1) };
  const from = pair ? skipTrivia(text, pair.key.end) + 1 : owner + 1;
  const trailing = text.slice(end, lineEnd(text, end));
  const leading = lineEnd(text, from) < end ? HEADER_COMMENT.exec(text.slice(from, lineEnd(text, from)))?.[1] : '';
  const comments = (leading ?? '') + trailing;
  yield { start: from, end: end + trailing.length, text: [head + comments, ...body].join('\n') };
  yield { start: from, end: end + trailing.length, text: ` ${renderFlow(value)}${comments}` };
}

/** Adds a pair after `after`, or last. */
export function* addingPair(map: Mapping, name: string, value: unknown, after = map.pairs.at(-1)): Iterable<Splice> {
  const flowPair = `${renderFlow(name)}: ${renderFlow(value)}`;
  if (!after) return yield insertion(map.contentStart + 1, flowPair);
  if (map.flow) return yield insertion(after.value.end, `, ${flowPair}`);
  const column = columnOf(map.file.text, map.contentStart);
  yield linesAfter(map.file, after.value.end, column, renderBlock({ [name]: value }));
  yield linesAfter(map.file, after.value.end, column, flowPair);
}

/** Adds items at `index`. */
export function* addingItems(list: Sequence, index: number, items: readonly unknown[] | Verbatim): Iterable<Splice> {
  const { file } = list;
  const values = items instanceof Verbatim ? items.value : items;
  const flowItems = values.map(renderFlow);
  const [previous, next] = [list.items[index - 1], list.items[index]];
  if (list.flow) {
    if (previous) return yield insertion(previous.end, `, ${flowItems.join(', ')}`);
    if (next) return yield insertion(next.start, `${flowItems.join(', ')}, `);
    if (!isInFlow(list)) yield* replacing(list, items);
    return yield insertion(list.contentStart + 1, flowItems.join(', '));
  }
  const column = columnOf(file.text, list.contentStart);
  const gap = isSpaced(list) ? '\n' : '';
  for (const text of [renderBlock(items), flowItems.map((item) => `- ${item}`).join('\n')]) {
    if (previous) yield linesAfter(file, previous.end, column, gap + text);
    else yield insertion(list.contentStart, `${indent(text, column).trimStart()}\n${gap}${' '.repeat(column)}`);
  }
}

/** Whether the author leaves a blank line between items. */
function isSpaced({ file, items }: Sequence): boolean {
  const [previous, last] = items.slice(-2);
  return !!previous && !!last && /\n[ \t\r]*\n/.test(file.text.slice(previous.end, last.start));
}

export function* removing(parent: Collection, target: Pair | Node): Iterable<Splice> {
  const { file } = parent;
  const { text } = file;
  const siblings: readonly (Pair | Node)[] = parent.kind === 'mapping' ? parent.pairs : parent.items;
  const startOf = (entry: Pair | Node): number =>
    'key' in entry ? entry.key.start : parent.flow ? entry.start : dashOf(entry);
  const endOf = (entry: Pair | Node): number => ('key' in entry ? entry.value.end : entry.end);
  const index = siblings.indexOf(target);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const [start, end] = [startOf(target), endOf(target)];
  const cut = (from: number, to: number, rest = ''): Splice => ({ start: from, end: to, text: rest });

  if (!previous && !next) {
    const empty = parent.kind === 'mapping' ? {} : [];
    return yield* parent.flow
      ? replacing(parent, empty)
      : [...(parent.parent ? replacing(parent, empty) : []), cut(start, end, renderFlow(empty))];
  }
  if (parent.flow)
    return yield previous ? cut(endOf(previous), end) : cut(start, skipTrivia(text, skipTrivia(text, end) + 1));
  const line = lineStart(text, start);
  if (skipSpaces(text, line) < start) return yield cut(start, skipSpaces(text, nextLine(text, end)));
  // Take the line break before the entry, so that a file without a final one stays that way.
  const before = /(\r?\n[ \t]*)?\r?\n$/.exec(text.slice(previous ? endOf(previous) : line, line));
  const keepsGap = next && before?.[1] && !/^\r?\n[ \t]*\r?\n/.test(text.slice(lineEnd(text, end)));
  if (before && !keepsGap) yield cut(line - before[0].length, lineEnd(text, end));
  yield cut(line, nextLine(text, end));
}
