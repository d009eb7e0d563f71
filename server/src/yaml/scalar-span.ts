import { derived } from '../base/memo';
import type { Expression, Scalar, Span } from './nodes';
import { isBlank, lineEnd } from './text';

const ESCAPE_LENGTHS: Record<string, number | undefined> = { x: 4, u: 6, U: 10 };

/** Where characters `from` to `to` of a scalar's value stand in the file, through quoting, folding and indentation. */
export function spanInScalar(node: Scalar | Expression, from: number, to: number): Span {
  if (node.aliasOf) return node;
  const { starts, ends } = placesIn(node);
  let [first, last] = [Math.max(0, from), Math.min(to, starts.length) - 1];
  while (first <= last && !ends[first]) first++;
  while (first <= last && !ends[last]) last--;
  if (first > last) return node;
  return node.file.span(Math.min(starts[first] as number, node.end), Math.min(ends[last] as number, node.end));
}

/** The source of each character of the value. White space has none: its end is 0. */
const placesIn = derived((node: Scalar | Expression) => {
  const value = node.kind === 'expression' ? node.code : String(node.value);
  const { text } = node.file;
  const [starts, ends] = [new Uint32Array(value.length), new Uint32Array(value.length)];
  let offset =
    node.style === 'block' ? lineEnd(text, node.contentStart) : node.contentStart + Number(node.style !== 'plain');
  // Only white space is added or lost between source and value, so the other characters pair up in order.
  for (let index = 0; index < value.length; index++) {
    if (isBlank(value[index])) continue;
    while (offset < node.end && (isBlank(text[offset]) || isBlankEscape(node, offset))) {
      offset += isBlank(text[offset]) ? 1 : 2;
    }
    const isEscape = node.style === 'double' && text[offset] === '\\';
    const units = isEscape && text[offset + 1] === 'U' && (value.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
    starts.fill(offset, index, index + units);
    if (isEscape) offset += ESCAPE_LENGTHS[text[offset + 1] ?? ''] ?? 2;
    else offset += node.style === 'single' && text[offset] === "'" ? 2 : 1;
    ends.fill(offset, index, index + units);
    index += units - 1;
  }
  return { starts, ends };
});

function isBlankEscape({ style, file: { text } }: Scalar | Expression, offset: number): boolean {
  return style === 'double' && text[offset] === '\\' && /[nrt \t\r\n]/.test(text[offset + 1] ?? '');
}
