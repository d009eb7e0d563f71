import { YAMLException } from 'js-yaml';
import { itemsOf, pairsOf, type Node } from './nodes';
import { blockEnd, columnOf, entryStart, lineEnd, lineStart, skipSpaces, trimEnd } from './text';
import { LimitError, type TreeBuilder } from './tree-builder';

export interface Mistake {
  /** js-yaml's own words, or one of ours: `second document`, `unclosed`, `nodes`, `text`, `cycle`. */
  readonly reason: string;
  readonly offset: number;
  /** The text to ignore on the next attempt; empty when nothing can be saved. */
  readonly hole: readonly [number, number];
}

/** Where js-yaml gave up. */
export function stopOf(error: unknown, { base, limit }: TreeBuilder): number {
  return error instanceof YAMLException && error.mark ? Math.min(base + error.mark.position, limit) : limit;
}

/** js-yaml says where it stopped, which is often lines after what the author got wrong. */
export function locateMistake(error: unknown, builder: TreeBuilder): Mistake {
  const { text, base, limit, last } = builder;
  const fatal = (reason: string, offset: number): Mistake => ({ reason, offset, hole: [0, 0] });
  const at = (reason: string, offset: number): Mistake => {
    const [from, to] = entryAround(text, offset);
    return { reason, offset, hole: [from, Math.min(to, limit)] };
  };
  if (error instanceof LimitError) return (error.limit === 'cycle' ? at : fatal)(error.limit, error.offset);
  if (!(error instanceof YAMLException)) throw error;
  if (!error.mark) {
    const firstEnd = builder.finished[0]?.end ?? base;
    const marker = firstEnd + Math.max(0, text.slice(firstEnd, limit).search(/^(---|\.\.\.)/m));
    return { reason: 'second document', offset: marker, hole: [marker, limit] };
  }

  const { reason } = error;
  const stop = stopOf(error, builder);
  if (reason.startsWith('null byte')) return fatal(reason, stop);
  if (reason.startsWith('tab')) return { reason, offset: stop, hole: [lineStart(text, stop), lineEnd(text, stop)] };
  const opener = unclosedOpener(builder, stop, reason);
  if (opener !== undefined) return at('unclosed', opener);
  if (last && /multiline key|colon is missed/.test(reason)) return at(reason, last.start);
  if (/unknown tag|explicit tag|node kind/.test(reason)) return at(reason, builder.openNodes.at(-1)?.start ?? stop);
  const isPastText = stop >= trimEnd(text, base, Math.min(limit, lineEnd(text, stop)));
  return at(reason, isPastText ? Math.max(base, entryStart(text, trimEnd(text, base, stop))) : stop);
}

/** The `key: value` at an offset with the lines under it. A dash before it stays, so that its row lives on. */
function entryAround(text: string, offset: number): [number, number] {
  const entry = entryStart(text, offset);
  const start = entry <= offset ? entry : skipSpaces(text, lineStart(text, offset));
  return [start, blockEnd(text, offset, columnOf(text, start))];
}

/** A quote or bracket that ran on from an earlier line, or to the end of the file. */
function unclosedOpener(
  { text, finished, last, openNodes }: TreeBuilder,
  stop: number,
  reason: string,
): number | undefined {
  const line = lineStart(text, stop);
  const runaway = [...finished, ...(last ? [lastLeafOf(last)] : [])].findLast((node) => {
    const isQuoted = 'style' in node && (node.style === 'single' || node.style === 'double');
    return isQuoted && node.start < lineStart(text, node.end) && !/[ \t\r\n,\]}]/.test(text[node.end] ?? ' ');
  });
  if (runaway) return runaway.contentStart;
  const opener = openNodes.findLast(({ contentStart }) => /['"[{]/.test(text[contentStart] ?? ''))?.contentStart;
  if (opener === undefined) return undefined;
  return reason.startsWith('unexpected end') || (opener < line && /missed comma|escape/.test(reason))
    ? opener
    : undefined;
}

function lastLeafOf(node: Node): Node {
  const inner = node.aliasOf ? undefined : (pairsOf(node).at(-1)?.value ?? itemsOf(node).at(-1));
  return inner ? lastLeafOf(inner) : node;
}
