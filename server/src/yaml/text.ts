/** Scanning helpers. YAML's white space is only space, tab, CR and LF, so `\s` is never used. */

export const isBlank = (char: string | undefined): boolean =>
  char === ' ' || char === '\n' || char === '\r' || char === '\t';

export function lineStart(text: string, offset: number): number {
  while (offset > 0 && text[offset - 1] !== '\n' && text[offset - 1] !== '\r') offset--;
  return offset === 0 && text[0] === '\uFEFF' ? 1 : offset;
}

/** The offset of the line break that ends this line, or the end of the text. */
export function lineEnd(text: string, offset: number): number {
  while (offset < text.length && text[offset] !== '\n' && text[offset] !== '\r') offset++;
  return offset;
}

export function nextLine(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function skipSpaces(text: string, offset: number): number {
  while (text[offset] === ' ' || text[offset] === '\t') offset++;
  return offset;
}

/** Skips white space and comments. */
export function skipTrivia(text: string, offset: number): number {
  for (;;) {
    while (isBlank(text[offset])) offset++;
    if (text[offset] !== '#') return offset;
    offset = lineEnd(text, offset);
  }
}

export function trimEnd(text: string, start: number, end: number): number {
  while (end > start && isBlank(text[end - 1])) end--;
  return end;
}

/** The first character of a line that is neither indentation nor a list dash. */
export function entryStart(text: string, offset: number): number {
  let start = skipSpaces(text, lineStart(text, offset));
  while (text[start] === '-' && (text[start + 1] === ' ' || text[start + 1] === '\t'))
    start = skipSpaces(text, start + 1);
  return start;
}

/** The end of the line at `offset` and of the lines after it that are indented past `column`. */
export function blockEnd(text: string, offset: number, column: number): number {
  let end = lineEnd(text, offset);
  for (let line = nextLine(text, offset); line < text.length; line = nextLine(text, line)) {
    const first = skipSpaces(text, line);
    if (first === lineEnd(text, first)) continue;
    if (first - line <= column) break;
    end = lineEnd(text, first);
  }
  return end;
}

export function indent(text: string, columns: number): string {
  return text.replaceAll(/(^|\n)(?=[^\n])/g, `$1${' '.repeat(columns)}`);
}

/** How many characters two texts share at the start, and apart from those at the end. */
export function commonEnds(a: string, b: string): [head: number, tail: number] {
  // By halving, since the engine compares whole slices far faster than a loop does characters.
  const longest = (most: number, part: (text: string, from: number, to: number) => string): number => {
    let least = 0;
    while (least < most) {
      const middle = (least + most + 1) >> 1;
      if (part(a, least, middle) === part(b, least, middle)) least = middle;
      else most = middle - 1;
    }
    return least;
  };
  const shorter = Math.min(a.length, b.length);
  const head = longest(shorter, (text, from, to) => text.slice(from, to));
  return [head, longest(shorter - head, (text, from, to) => text.slice(text.length - to, text.length - from))];
}
