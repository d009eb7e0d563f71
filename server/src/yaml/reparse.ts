import { LIMITS } from '../base/limits';
import { itemsOf, sourceOf, type Collection, type Node, type Sequence, type Span } from './nodes';
import { parse, type ParsedYaml } from './parse';
import type { SourceFile } from './source-file';
import { commonEnds, lineStart } from './text';

/** These mean something to the whole document. */
const MARKER = /[\r\n](---|\.\.\.|%)|\0/;

/**
 * Parses only the top-level list entries that an edit touched, and moves the others. Their `value`s stay the same
 * objects, which lets callers keep what they worked out from them. Nothing, if only a whole parse can be trusted.
 */
export function reparse(file: SourceFile, { root, aliases, size }: ParsedYaml): ParsedYaml | undefined {
  if (root?.kind !== 'sequence' || root.flow || aliases.length > 0) return undefined;
  const { items } = root;
  const before = root.file.text;
  const [head, tail] = commonEnds(before, file.text);
  const lineOf = (item: Node): number => lineStart(before, item.start);
  const opensLine = (item: Node): boolean => before.startsWith('- ', lineOf(item));

  // The dash and space of the first entry to parse, and the line break before the first that follows, must be untouched.
  const first = items.findLastIndex((item) => item.start <= head && lineOf(item) + 2 <= head && opensLine(item));
  const next = items.findIndex(
    (item) => item.start > before.length - tail && lineOf(item) > before.length - tail && opensLine(item),
  );
  if (first < 0) return undefined;
  const shift = file.text.length - before.length;
  const following = next < 0 ? [] : items.slice(next);
  // js-yaml sometimes takes the next dash for part of an unfinished entry, so that dash is parsed too, as an empty entry.
  const end = following[0] ? lineOf(following[0]) + shift + 1 : file.text.length;
  const region = file.span(lineOf(items[first] as Node), end);
  if (MARKER.test(sourceOf(region))) return undefined;
  const middle = parse(file, file.dialect, region);
  const parsed = [...itemsOf(middle.root)];
  if (parsed.length === 0 || !isSelfContained(middle, region) || size + middle.size > LIMITS.nodes) return undefined;
  if (following[0] && parsed.pop()?.start !== end) return undefined;

  const all = [
    ...items.slice(0, first).map((item) => moved(item, file, 0)),
    ...parsed,
    ...following.map((item) => moved(item, file, shift)),
  ];
  const list: Sequence = {
    ...root,
    file,
    end: (all.at(-1) as Node).end,
    value: all.map(({ value }) => value),
    items: all,
  };
  for (const item of all) item.parent = list;
  return { ...middle, root: list, size: size + middle.size };
}

/** Whether the text before and after a region could not change how it reads, its mistakes included. */
function isSelfContained({ aliases, problems, lastStop }: ParsedYaml, region: Span): boolean {
  if (aliases.length > 0) return false;
  const isInside = ({ start, end }: Span): boolean => region.start < start && end < region.end;
  return (
    problems.length === 0 ||
    (lastStop < region.end - 1 && !sourceOf(region).includes('*') && problems.every(({ hole }) => isInside(hole)))
  );
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

export function moved(node: Node, file: SourceFile, shift: number, parent?: Collection): Node {
  const copy: Writable<Node> = { ...node };
  copy.file = file;
  copy.parent = parent;
  copy.start += shift;
  copy.end += shift;
  copy.contentStart += shift;
  if (copy.kind === 'sequence') copy.items = copy.items.map((item) => moved(item, file, shift, copy));
  else if (copy.kind === 'mapping')
    copy.pairs = copy.pairs.map(({ name, key, value }) => ({
      name,
      key: moved(key, file, shift, copy),
      value: moved(value, file, shift, copy),
    }));
  return copy;
}
