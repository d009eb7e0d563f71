import type { Node, Sequence } from './nodes';
import { renderBlock, Verbatim } from './render';
import { dashOf } from './splices';
import { columnOf, lineEnd, lineStart, skipSpaces } from './text';

/** Items of a list as their author wrote them, ready to be written elsewhere at any depth. */
export function verbatimItems(items: readonly Node[]): Verbatim {
  const written = items.map((item) => {
    if ((item.parent as Sequence).flow) return renderBlock([item.value]);
    const { text } = item.file;
    const dash = dashOf(item);
    return unindented(text.slice(dash, lineEnd(text, item.end)), columnOf(text, dash));
  });
  return new Verbatim(
    written.join('\n'),
    items.map(({ value }) => value),
  );
}

/** A whole list with the comments in it; for a file's top-level list, those above and below it too. */
export function verbatimList(list: Sequence): Verbatim {
  const value = list.value as unknown[];
  if (list.flow || list.aliasOf) return new Verbatim(renderBlock(value), value);
  const { text } = list.file;
  const column = columnOf(text, list.contentStart);
  const end = lineEnd(text, list.end);
  const comments = (part: string): string[] =>
    part
      .split(/\r\n?|\n/)
      .filter((line) => line[skipSpaces(line, 0)] === '#')
      .map((line) => line.trim());
  const key = list.parent?.kind === 'mapping' ? list.parent.pairs.find((pair) => pair.value === list)?.key : undefined;
  const above = comments(text.slice(key ? lineEnd(text, key.end) : lineStart(text, 0), list.contentStart));
  const below = list.parent ? [] : comments(text.slice(end));
  return new Verbatim([...above, unindented(text.slice(list.contentStart, end), column), ...below].join('\n'), value);
}

function unindented(text: string, columns: number): string {
  return text.replaceAll(/\r\n?/g, '\n').replaceAll(new RegExp(`\\n {0,${columns}}`, 'g'), '\n');
}
