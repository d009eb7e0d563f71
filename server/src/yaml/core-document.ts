import {
  Composer,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  YAMLMap,
  type Alias,
  type CST,
  type Document,
  type Pair as SourcePair,
  type ParsedNode,
} from 'yaml';
import { uniqueBy } from '../base/collections';
import { LIMITS } from '../base/limits';
import { isJs, js, JS_TAG } from './dialect';
import { sourceOf, type Collection, type Node, type Pair, type ScalarStyle, type Span } from './nodes';
import type { SourceFile } from './source-file';
import { isBlank, lineEnd, skipTrivia, trimEnd } from './text';

/** The same as js-yaml's `maxDepth`. The `yaml` package has no limit of its own. */
const MAX_DEPTH = 100;
/** The package finds duplicate keys in quadratic time, so in longer text only js-yaml looks for them. */
export const MAX_UNIQUE_KEYS_LENGTH = 64 * 1024;

export interface CoreError {
  readonly offset: number;
  /** An `ErrorCode` of the `yaml` package, or `ALIAS_COUNT`. */
  readonly code: string;
  readonly message: string;
}

export type CoreDocument =
  | { readonly error: CoreError }
  | { readonly root: Node | undefined; readonly aliases: readonly Node[]; readonly size: number };

/** Parses `region` as a document with the `yaml` package, configured as in DSH. Returns undefined if it exceeds a limit. */
export function parseCoreDocument(region: Span): CoreDocument | undefined {
  const { file, start, end } = region;
  if (end - start > LIMITS.genericYaml.characters) return undefined;
  // DSH passes the byte order mark to the parser.
  const prefix = start === 0 && file.reading.bom ? '\uFEFF' : '';
  const source = prefix + sourceOf(region);
  const tokens = tokenizeSource(source);
  if (!tokens) return undefined;
  const composer = new Composer({
    schema: 'core',
    customTags: [{ tag: JS_TAG, resolve: js }],
    uniqueKeys: source.length <= MAX_UNIQUE_KEYS_LENGTH,
    logLevel: 'error',
  });
  const [document, second] = composer.compose(tokens, true, source.length);
  if (!document) return undefined;
  const base = start - prefix.length;
  const reject = (offset: number, code: string, message: string): CoreDocument => ({
    error: { offset: Math.max(start, Math.min(end, base + offset)), code, message },
  });
  const [error] = [...document.errors, ...document.warnings].toSorted((a, b) => a.pos[0] - b.pos[0]);
  if (error) return reject(error.pos[0], error.code, error.message);
  if (second) return reject(second.range[0], 'MULTIPLE_DOCS', 'second document');
  let value: unknown;
  try {
    value = document.toJS();
  } catch (thrown) {
    // These errors have no position.
    const { message } = thrown as Error;
    const offset = Math.max(0, source.search(/(?<=[:,[-]\s+)\*\S/));
    return reject(offset, message.startsWith('Excessive alias') ? 'ALIAS_COUNT' : 'BAD_ALIAS', message);
  }
  const converter = new NodeConverter(file, document, base, start);
  const root = document.contents ? converter.convertNode(document.contents, value) : undefined;
  const { aliases, size, expandedLength } = converter;
  if (size > LIMITS.nodes || expandedLength > LIMITS.fileBytes) return undefined;
  return { root: root && root.end > root.start ? root : undefined, aliases, size };
}

/** Returns undefined if `source` is nested too deeply or has too many aliases. */
function tokenizeSource(source: string): CST.Token[] | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let aliasCount = 0;
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (lexeme.startsWith('*')) aliasCount++;
    if (parser.stack.length > MAX_DEPTH + 2 || aliasCount > LIMITS.genericYaml.aliases) return undefined;
  }
  return [...tokens, ...parser.end()];
}

const STYLES: Record<string, ScalarStyle | undefined> = {
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'block',
  BLOCK_FOLDED: 'block',
};

/** Converts the `yaml` package's nodes, in document order, to the nodes that `TreeBuilder` makes. */
class NodeConverter {
  readonly aliases: Node[] = [];
  /** The node count with aliases expanded; infinite for a cycle. */
  size = 0;
  /** The number of characters that the aliases expand to. */
  expandedLength = 0;
  private readonly anchors = new Map<string, { node: Node; size: number; length: number }>();

  /** `base` is the file offset of the document's offset 0. `cursor` is the end of the last converted token. */
  constructor(
    private readonly file: SourceFile,
    private readonly document: Document,
    private readonly base: number,
    private cursor: number,
  ) {}

  convertNode(source: ParsedNode | null, value: unknown): Node {
    if (isAlias(source)) return this.convertAlias(source);
    const [sizeBefore, lengthBefore] = [this.size++, this.expandedLength];
    if (!source) return this.createScalar(this.cursor, this.cursor, this.cursor, 'empty', null);
    if (source.anchor) this.anchors.delete(source.anchor);
    const node = this.convertContent(source, value, this.skipProperties(source));
    this.cursor = node.end;
    if (source.anchor && !this.anchors.has(source.anchor)) {
      const length = node.end - node.start + this.expandedLength - lengthBefore;
      this.anchors.set(source.anchor, { node, size: this.size - sizeBefore, length });
    }
    return node;
  }

  /** Moves `cursor` past the tag and anchor of `source`, which its range excludes. Returns their start, if it has any. */
  private skipProperties({ tag, anchor }: ParsedNode): number | undefined {
    const { text } = this.file;
    let start: number | undefined;
    for (let count = Number(!!tag) + Number(!!anchor); count > 0; count--) {
      while (/[^!&]/.test(text[this.cursor] ?? ''))
        this.cursor = Math.max(this.cursor + 1, skipTrivia(text, this.cursor));
      start ??= this.cursor;
      while (/[^ \t\r\n,[\]{}]/.test(text[this.cursor] ?? '')) this.cursor++;
    }
    return start;
  }

  private convertContent(source: ParsedNode, value: unknown, propertiesStart: number | undefined): Node {
    const { file, base } = this;
    const { text } = file;
    // The pairs of `[a: b]` and `!!omap` may have no range.
    const [from, to] = source.range ? [base + source.range[0], base + source.range[1]] : [this.cursor, this.cursor];
    const isPlainMap = isMap(source) && !(value instanceof Set);
    if (!isPlainMap && !(isSeq(source) && Array.isArray(value) && source.items.every(isNode))) {
      if (from === to) {
        const end = propertiesStart === undefined ? trimEnd(text, this.cursor, from) : this.cursor;
        return this.createScalar(propertiesStart ?? end, end, end, 'empty', value);
      }
      const style = (isScalar(source) && STYLES[source.type ?? '']) || 'plain';
      const end = trimEnd(text, from, to);
      const lastEnd = style === 'block' ? Math.min(to, lineEnd(text, end)) : end;
      return this.createScalar(propertiesStart ?? from, from, lastEnd, style, value);
    }

    const flow = !!source.flow;
    const afterProperties = skipTrivia(text, this.cursor);
    const children: Node[] = [];
    const content = isMap(source)
      ? { kind: 'mapping' as const, pairs: this.convertPairs(source.items, value as object) }
      : {
          kind: 'sequence' as const,
          items: source.items.map((item, index) => this.convertNode(item, (value as unknown[])[index])),
        };
    for (const child of content.items ?? content.pairs.flatMap((pair) => [pair.key, pair.value])) children.push(child);
    const contentStart = propertiesStart === undefined ? Math.min(from, children[0]?.start ?? from) : afterProperties;
    const end = flow && !isBlank(text[to - 1]) ? Math.max(to, this.cursor) : Math.max(contentStart, this.cursor);
    const start = propertiesStart ?? contentStart;
    const node: Collection = {
      ...content,
      file,
      start,
      end,
      contentStart,
      value,
      flow,
      parent: undefined,
      aliasOf: undefined,
    };
    for (const child of children) child.parent = node;
    return node;
  }

  /** Of keys with one name, such as `1` and `"1"`, the last is kept. */
  private convertPairs(sources: readonly SourcePair<ParsedNode, ParsedNode | null>[], values: object): Pair[] {
    const names = sources.map(({ key }) => this.getKeyName(key));
    const lastIndexes = new Map(names.map((name, index) => [name, index]));
    const pairs = sources.map(({ key, value }, index): Pair => {
      const name = names[index] as string;
      const isKept = lastIndexes.get(name) === index && Object.hasOwn(values, name);
      return {
        name,
        key: this.convertNode(key, this.getValue(key)),
        value: this.convertNode(value, isKept ? Reflect.get(values, name) : this.getValue(value)),
      };
    });
    return uniqueBy(pairs.toReversed(), ({ name }) => name).toReversed();
  }

  private getValue(source: ParsedNode | null): unknown {
    return isScalar(source) ? source.value : source?.toJS(this.document, { maxAliasCount: -1 });
  }

  private getKeyName(key: ParsedNode): string {
    if (isScalar(key) && typeof key.value === 'symbol') return '<<';
    if (isScalar(key) && typeof key.value !== 'object') return String(key.value);
    const map = new YAMLMap();
    map.set(key, null);
    return Object.keys(map.toJS(this.document, { maxAliasCount: -1 }))[0] ?? '';
  }

  private convertAlias({ source, range }: Alias.Parsed): Node {
    const [start, end] = [this.base + range[0], this.base + range[1]];
    const anchored = this.anchors.get(source);
    this.cursor = end;
    this.size += anchored?.size ?? Infinity;
    if (!anchored) return this.createScalar(start, start, end, 'plain', null);
    this.expandedLength += anchored.length;
    const alias = { ...anchored.node, start, contentStart: start, end, parent: undefined, aliasOf: anchored.node };
    this.aliases.push(alias);
    return alias;
  }

  private createScalar(start: number, contentStart: number, end: number, style: ScalarStyle, value: unknown): Node {
    const common = { file: this.file, start, end, contentStart, value, parent: undefined, aliasOf: undefined, style };
    return isJs(value) ? { kind: 'expression', ...common, code: value.__jsExpr } : { kind: 'scalar', ...common };
  }
}
