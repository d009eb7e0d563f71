import { firstPast, NONE } from '../base/collections';
import { derived } from '../base/memo';
import type { SourceFile } from './source-file';

/** Offsets are in UTF-16 units. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

interface NodeBase extends Span {
  /** What DSH's parser makes of this node. A `!!js` scalar is `{ __jsExpr }`. */
  readonly value: unknown;
  /** Where the node starts once its tag and anchor are skipped. */
  readonly contentStart: number;
  parent: Collection | undefined;
  /** Set on an alias, which looks like the node it names but has the span of `*name`. */
  readonly aliasOf: Node | undefined;
}

export type ScalarStyle = 'plain' | 'single' | 'double' | 'block' | 'empty';

export interface Scalar extends NodeBase {
  readonly kind: 'scalar';
  readonly style: ScalarStyle;
}

export interface Expression extends NodeBase {
  readonly kind: 'expression';
  readonly style: ScalarStyle;
  readonly code: string;
}

export interface Mapping extends NodeBase {
  readonly kind: 'mapping';
  readonly flow: boolean;
  readonly pairs: readonly Pair[];
}

export interface Sequence extends NodeBase {
  readonly kind: 'sequence';
  readonly flow: boolean;
  readonly items: readonly Node[];
}

export interface Pair {
  readonly name: string;
  readonly key: Node;
  readonly value: Node;
}

export type Collection = Mapping | Sequence;
export type Node = Scalar | Expression | Collection;
export type Path = readonly (string | number)[];

/** A map with more keys than this is searched through an index. */
const FEW_PAIRS = 32;
const indexOf = derived((pairs: readonly Pair[]) => new Map(pairs.toReversed().map((pair) => [pair.name, pair])));

const holdersOf = derived(
  (pairs: readonly Pair[]) =>
    new Map(pairs.flatMap((pair) => [pair.key, pair.value].map((node) => [node, pair] as const))),
);

export function pairOf(node: Node | undefined, name: string): Pair | undefined {
  const pairs = pairsOf(node);
  if (pairs.length > FEW_PAIRS) return indexOf(pairs).get(name);
  for (const pair of pairs) if (pair.name === name) return pair;
  return undefined;
}

export function get(node: Node | undefined, ...path: Path): Node | undefined {
  for (const step of path) node = typeof step === 'string' ? pairOf(node, step)?.value : itemsOf(node)[step];
  return node;
}

export function itemsOf(node: Node | undefined): readonly Node[] {
  return node?.kind === 'sequence' ? node.items : NONE;
}

export function pairsOf(node: Node | undefined): readonly Pair[] {
  return node?.kind === 'mapping' ? node.pairs : NONE;
}

export function stringOf(node: Node | undefined): string | undefined {
  return typeof node?.value === 'string' ? node.value : undefined;
}

/** The pair whose key or value is `node`. */
export function pairHolding(node: Node): Pair | undefined {
  const pairs = pairsOf(node.parent);
  if (pairs.length > FEW_PAIRS) return holdersOf(pairs).get(node);
  return pairs.find((pair) => pair.value === node || pair.key === node);
}

export function pathOf(node: Node): Path {
  const { parent } = node;
  if (!parent) return [];
  return [...pathOf(parent), parent.kind === 'sequence' ? parent.items.indexOf(node) : (pairHolding(node)?.name ?? '')];
}

/** Visits `node` and every value under it once; aliases are not followed. */
export function walk(node: Node | undefined, visit: (node: Node) => void): void {
  if (!node || node.aliasOf) return;
  visit(node);
  if (node.kind === 'sequence') for (const item of node.items) walk(item, visit);
  else if (node.kind === 'mapping') for (const pair of node.pairs) walk(pair.value, visit);
}

/** The innermost key or value at an offset. */
export function nodeAt(node: Node | undefined, offset: number): Node | undefined {
  if (!node || !touches(node, offset)) return undefined;
  if (node.aliasOf) return node;
  const pair = firstPast(pairsOf(node), ({ value }) => offset <= value.end);
  const item = firstPast(itemsOf(node), ({ end }) => offset <= end);
  return nodeAt(pair?.key, offset) ?? nodeAt(pair?.value ?? item, offset) ?? node;
}

export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

export function spanOf({ key, value }: Pair): Span {
  return { file: key.file, start: key.start, end: value.end };
}

export function sourceOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}
