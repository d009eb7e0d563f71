import type { State } from 'js-yaml';
import { isRecord } from '../base/collections';
import { LIMITS } from '../base/limits';
import { isJs, js } from './dialect';
import type { Collection, Mapping, Node, Pair, Scalar, ScalarStyle, Sequence } from './nodes';
import type { SourceFile } from './source-file';
import { isBlank, lineEnd, lineStart, skipTrivia, trimEnd } from './text';

/** The file is valid YAML that we refuse to expand. */
export class LimitError extends Error {
  constructor(
    readonly limit: 'nodes' | 'text' | 'cycle',
    readonly offset: number,
  ) {
    super(limit);
  }
}

interface Frame {
  readonly offset: number;
  readonly nodesBefore: number;
  readonly copiedBefore: number;
  readonly firstChild: number;
}

const STYLES: Record<string, ScalarStyle | undefined> = { "'": 'single', '"': 'double', '|': 'block', '>': 'block' };
const ALIAS = /\*([^ \t\r\n,[\]{}]+)/y;

/** Releases that use js-yaml evaluate any map with this key, so `{ __jsExpr: true }` equals `!!js true`. */
function isLiteralExpression(value: unknown): value is { __jsExpr: unknown } {
  if (!isRecord(value) || !('__jsExpr' in value)) return false;
  return value.__jsExpr === null || typeof value.__jsExpr === 'boolean' || typeof value.__jsExpr === 'number';
}

/** Turns js-yaml's `listener` events into nodes, so that one pass gives both DSH's verdict and the ranges. */
export class TreeBuilder {
  readonly aliases: Node[] = [];
  /** The node that was finished last, which often explains a syntax error. */
  last: Node | undefined;
  private readonly frames: Frame[] = [];
  /** Nodes that wait for their parent to finish; at the end, the documents. */
  readonly finished: Node[] = [];
  private readonly anchors = new Map<string, { node: Node; size: number; length: number }>();
  /** How many nodes there are so far, with aliases expanded. */
  size = 0;
  /** How many characters the aliases so far stand for. */
  private copied = 0;

  /** js-yaml reads `text` from `base` up to `limit`; `text` is the file's, perhaps with broken parts blanked. */
  constructor(
    private readonly file: SourceFile,
    readonly text: string,
    readonly base: number,
    readonly limit: number,
  ) {}

  /** The nodes that are not finished, outermost first. */
  get openNodes(): { start: number; contentStart: number }[] {
    return this.frames.map(({ offset }) => {
      const start = Math.min(skipTrivia(this.text, offset), this.limit);
      return { start, contentStart: this.skipProperties(start, this.limit) };
    });
  }

  readonly listener = (event: string, state: State): void => {
    const offset = Math.min(this.base + state.position, this.limit);
    if (event === 'open') {
      this.frames.push({ offset, nodesBefore: this.size, copiedBefore: this.copied, firstChild: this.finished.length });
      return;
    }
    const frame = this.frames.pop() as Frame;
    const node = this.build(frame, offset, state);
    if (++this.size > LIMITS.nodes) throw new LimitError('nodes', node.start);
    const { anchor } = state as { anchor?: string | null };
    if (anchor) {
      const length = node.end - node.start + this.copied - frame.copiedBefore;
      this.anchors.set(anchor, { node, size: this.size - frame.nodesBefore, length });
    }
    this.finished.push((this.last = node));
  };

  private build(frame: Frame, close: number, { kind, result }: State): Node {
    const { text } = this;
    const children = this.finished.length > frame.firstChild ? this.finished.splice(frame.firstChild) : [];
    const start = skipTrivia(text, frame.offset);
    if (start >= close) return this.empty(frame.offset);
    if (text[start] === '*' && (kind === null || kind === undefined)) return this.alias(start);
    const contentStart = this.skipProperties(start, close);
    if (kind !== 'mapping' && kind !== 'sequence') return this.scalar(start, contentStart, close, result);

    // js-yaml first tries a value as a key. When no colon follows, that attempt is the value.
    const [first] = children;
    if (children.length === 1 && first && first.value === result) return Object.assign(first, { start });
    const flow = (text[contentStart] === '[' || text[contentStart] === '{') && first?.contentStart !== contentStart;
    if (kind === 'sequence') return this.sequence(start, contentStart, flow && close, children, result as unknown[]);
    if (this.file.dialect === 'cordis' && isLiteralExpression(result))
      return this.scalar(
        start,
        contentStart,
        flow ? close : (children.at(-1)?.end ?? close),
        Object.assign(result, js(String(result.__jsExpr))),
      );
    // A tag or anchor on the first key's line belongs to that key.
    const content = first?.start === start ? start : contentStart;
    return this.mapping(start, content, flow && close, this.pairs(children), result);
  }

  private skipProperties(offset: number, close: number): number {
    const { text } = this;
    while (offset < close && (text[offset] === '!' || text[offset] === '&')) {
      while (offset < close && !isBlank(text[offset])) offset++;
      const next = skipTrivia(text, offset);
      if (next >= close) break;
      offset = next;
    }
    return offset;
  }

  private empty(offset: number): Scalar {
    return this.scalar(offset, offset, offset, null) as Scalar;
  }

  private scalar(start: number, contentStart: number, close: number, value: unknown): Node {
    const { file, text } = this;
    const isEmpty = contentStart >= close || isBlank(text[contentStart]);
    const style = isEmpty ? 'empty' : (STYLES[text[contentStart] as string] ?? 'plain');
    let end = isEmpty ? contentStart : trimEnd(text, contentStart, close);
    // Trailing spaces are part of a block scalar, and with `+` so are trailing blank lines.
    if (style === 'block') {
      const header = text.slice(contentStart, contentStart + 3);
      const keeps = header.includes('+') || (typeof value === 'string' && /(^|\n)[ \t]+\n?$/.test(value.slice(-200)));
      const lastBreak = lineStart(text, close) - 1;
      end = Math.max(lineEnd(text, end), keeps ? lastBreak - Number(text.startsWith('\r\n', lastBreak - 1)) : 0);
    }
    if (isJs(value)) {
      const code = value.__jsExpr;
      return {
        kind: 'expression',
        file,
        start,
        end,
        contentStart,
        value,
        parent: undefined,
        aliasOf: undefined,
        style,
        code,
      };
    }
    return { kind: 'scalar', file, start, end, contentStart, value, parent: undefined, aliasOf: undefined, style };
  }

  private alias(start: number): Node {
    ALIAS.lastIndex = start;
    const anchored = this.anchors.get(ALIAS.exec(this.text)?.[1] ?? '');
    if (!anchored) throw new LimitError('cycle', start);
    this.size += anchored.size;
    this.copied += anchored.length;
    if (this.copied > LIMITS.fileBytes) throw new LimitError('text', start);
    const { node } = anchored;
    const alias = { ...node, start, contentStart: start, end: ALIAS.lastIndex, parent: undefined, aliasOf: node };
    this.aliases.push(alias);
    return alias;
  }

  private hasValue(key: Node): boolean {
    return this.text[skipTrivia(this.text, key.end)] === ':';
  }

  private pairs(children: readonly Node[]): Pair[] {
    const pairs: Pair[] = [];
    for (let index = 0; index < children.length; index++) {
      const key = children[index] as Node;
      const value = this.hasValue(key) ? children[++index] : undefined;
      if (value || key.end > key.start) pairs.push(this.pair(key, value));
    }
    return pairs;
  }

  private pair(key: Node, value: Node | undefined): Pair {
    return {
      name: isRecord(key.value) ? '[object Object]' : String(key.value),
      key,
      value: value ?? this.empty(key.end),
    };
  }

  private mapping(
    start: number,
    contentStart: number,
    flowEnd: number | false,
    pairs: Pair[],
    value: unknown,
  ): Mapping {
    const end = flowEnd || (pairs.at(-1)?.value.end ?? contentStart);
    const { file } = this;
    const flow = flowEnd !== false;
    const node: Mapping = {
      kind: 'mapping',
      file,
      start,
      end,
      contentStart,
      value,
      parent: undefined,
      aliasOf: undefined,
      flow,
      pairs,
    };
    for (const pair of pairs) pair.key.parent = pair.value.parent = node;
    return node;
  }

  private sequence(
    start: number,
    contentStart: number,
    flowEnd: number | false,
    children: Node[],
    value: unknown[],
  ): Collection {
    const { file } = this;
    const flow = flowEnd !== false;
    let items = children;
    if (children.length !== value.length) {
      items = flow ? this.withSinglePairs(children, value) : this.withEmptyItems(contentStart, children, value);
    }
    const end = flowEnd || (items.at(-1)?.end ?? contentStart);
    const node: Sequence = {
      kind: 'sequence',
      file,
      start,
      end,
      contentStart,
      value,
      parent: undefined,
      aliasOf: undefined,
      flow,
      items,
    };
    for (const item of items) item.parent = node;
    return node;
  }

  /** `[a: b]` sends two events for one item. */
  private withSinglePairs(children: Node[], values: unknown[]): Node[] {
    let index = 0;
    return values.map((value) => {
      const key = children[index++] as Node;
      if (!this.hasValue(key)) return key;
      const pair = this.pair(key, children[index++]);
      return this.mapping(key.start, key.start, pair.value.end, [pair], value);
    });
  }

  /** A bare `-` sends no event. */
  private withEmptyItems(offset: number, children: Node[], values: unknown[]): Node[] {
    let index = 0;
    return values.map(() => {
      let afterDash = skipTrivia(this.text, offset) + 1;
      // A `?` with no key after it is part of no node.
      while (this.text[afterDash - 1] === '?') afterDash = skipTrivia(this.text, afterDash) + 1;
      const isNext = children[index]?.start === skipTrivia(this.text, afterDash);
      const item = isNext ? (children[index++] as Node) : this.empty(afterDash);
      offset = item.end;
      return item;
    });
  }
}
