import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../base/collections';
import { LIMITS } from '../base/limits';
import { isCommonDocument, isCommonEntry, skipHeader } from './common-subset';
import { MAX_UNIQUE_KEYS_LENGTH, parseCoreDocument, type CoreDocument, type CoreError } from './core-document';
import { listRepairs } from './core-repairs';
import { itemsOf, sourceOf, type Node, type Sequence, type Span } from './nodes';
import type { ParsedYaml, SyntaxProblem } from './parse';
import { moved } from './reparse';
import type { SourceFile } from './source-file';
import { lineEnd, lineStart, trimEnd } from './text';

/** The `yaml` package rejects an anchor with this many aliases. */
const MAX_ALIAS_COUNT = 100;
const LIMIT_REASON = /^(?:nesting|nodes$|text$|cycle$)/;
/** js-yaml's reasons for which the `yaml` package often has no error. */
const TOLERATED_REASON = /non-printable|JSON character|unknown tag|explicit tag|node kind/;

/** A part of a file that the `yaml` package can parse alone, with js-yaml's nodes and problems in it. */
interface Region extends Span {
  readonly nodes: readonly Node[];
  readonly problems: readonly SyntaxProblem[];
}

/** Keyed by js-yaml's value of a top-level entry, which an edit elsewhere keeps; see `reparse`. */
const equivalentEntries = new WeakSet<object>();
const divergentEntries = new WeakMap<object, { start: number; document: CoreDocument }>();

/**
 * Turns js-yaml's result into that of the `yaml` package. That package is about ten times slower, so it parses only
 * the top-level entries that are outside the common subset. Beyond `LIMITS.genericYaml`, js-yaml's result stands.
 */
export function applyCoreParser(file: SourceFile, parsed: ParsedYaml): ParsedYaml {
  if (parsed.problems.some(({ reason }) => LIMIT_REASON.test(reason))) return parsed;
  const regions = splitEntries(file, parsed);
  if (!regions) return checkDocument(file, parsed);
  const results = regions.map(checkEntry);
  if (results.every((result, index) => result === regions[index])) return parsed;
  if (!results.every((result) => result !== undefined)) return checkDocument(file, parsed);
  const items = results.flatMap(({ nodes }) => nodes);
  const root: Sequence = {
    ...(parsed.root as Sequence),
    end: items.at(-1)?.end ?? file.text.length,
    value: items.map(({ value }) => value),
    items,
  };
  for (const item of items) item.parent = root;
  return { ...parsed, root, problems: results.flatMap(({ problems }) => problems).slice(0, LIMITS.syntaxErrors) };
}

/** Splits an unindented block list at its dashes. Returns undefined if an entry may depend on text outside it. */
function splitEntries(file: SourceFile, { root, problems, aliases }: ParsedYaml): Region[] | undefined {
  const { text } = file;
  if (root?.kind !== 'sequence' || root.flow || aliases.length > 0) return undefined;
  if (root.start !== findContentStart(file) || text[root.start] !== '-' || lineStart(text, root.start) !== root.start)
    return undefined;
  if (problems.some(({ hole }) => hole.start < root.start || sourceOf(hole).includes('*'))) return undefined;
  const regions: Region[] = [];
  const dashes = /\n-(?![^ \r\n])/g;
  let index = 0;
  for (let start = root.start; start < text.length;) {
    const firstIndex = index;
    let end = start;
    do {
      dashes.lastIndex = end;
      end = (dashes.exec(text)?.index ?? text.length - 1) + 1;
      while ((root.items[index]?.start ?? Infinity) < end + Number(end === text.length)) index++;
    } while (
      end < text.length &&
      ((root.items[index - 1]?.end ?? 0) > end || problems.some(({ hole }) => hole.start <= end && end < hole.end))
    );
    const isInside = (problem: Span): boolean => start <= problem.start && (problem.start < end || end === text.length);
    regions.push({ file, start, end, nodes: root.items.slice(firstIndex, index), problems: problems.filter(isInside) });
    start = end;
  }
  return regions;
}

/** Returns the offset after the header, or undefined if a byte order mark is on the line of the first token. */
function findContentStart({ text, reading }: SourceFile): number | undefined {
  return reading.bom && !/^[#\r\n]/.test(text) ? undefined : skipHeader(text);
}

/** Returns `region` itself if the parsers agree on it, and undefined if the entry extends beyond it. */
function checkEntry(region: Region): Pick<Region, 'nodes' | 'problems'> | undefined {
  const { file, start, end, nodes, problems } = region;
  const entry = nodes.length === 1 && problems.length === 0 ? nodes[0] : undefined;
  const key = isRecord(entry?.value) ? entry.value : undefined;
  if (key && equivalentEntries.has(key)) return region;
  const cached = key && divergentEntries.get(key);
  // A plain scalar after an unindented comment absorbs the next dash, so that dash is parsed too, as an empty entry.
  const hasNextDash = end < file.text.length;
  let document: CoreDocument | undefined;
  if (cached) document = moveDocument(cached.document, file, start - cached.start);
  else if (!entry || !isCommonEntry(entry, start, end))
    document = parseRegion({ ...region, end: end + Number(hasNextDash) });

  const items = document && 'root' in document ? [...itemsOf(document.root)] : [];
  if (hasNextDash && items.length > 0 && items.pop()?.start !== end + 1) return undefined;
  if (!document || (entry && items.length === 1 && isDeepStrictEqual(items[0]?.value, entry.value))) {
    if (key) equivalentEntries.add(key);
    return region;
  }
  if (key) divergentEntries.set(key, { start, document });
  return 'error' in document
    ? { nodes, problems: listProblems(region, document.error) }
    : { nodes: items, problems: [] };
}

function moveDocument(document: CoreDocument, file: SourceFile, shift: number): CoreDocument {
  if ('error' in document) return { error: { ...document.error, offset: document.error.offset + shift } };
  return { ...document, root: document.root && moved(document.root, file, shift) };
}

function checkDocument(file: SourceFile, parsed: ParsedYaml): ParsedYaml {
  const { root, problems, aliases } = parsed;
  const start = findContentStart(file);
  const end = file.text.length;
  const isCandidate = root && start !== undefined && problems.length === 0 && isAliasCountSafe(aliases);
  if (isCandidate && isCommonDocument(root, start, end)) return parsed;
  const region = { file, start: 0, end, nodes: root ? [root] : [], problems };
  const document = parseRegion(region);
  if (!document) return parsed;
  if ('error' in document)
    return { ...parsed, problems: listProblems(region, document.error).slice(0, LIMITS.syntaxErrors) };
  const isEquivalent = problems.length === 0 && isDeepStrictEqual(document.root?.value, root?.value);
  return isEquivalent ? parsed : { ...document, problems: [], lastStop: 0 };
}

/** An alias within an aliased node multiplies the count. */
function isAliasCountSafe(aliases: readonly Node[]): boolean {
  if (aliases.length >= MAX_ALIAS_COUNT) return false;
  const anchored = new Set(aliases.map(({ aliasOf }) => aliasOf));
  const isInAnchored = ({ parent }: Node): boolean => !!parent && (anchored.has(parent) || isInAnchored(parent));
  return !aliases.some(isInAnchored);
}

function parseRegion(region: Region): CoreDocument | undefined {
  const hasDuplicateKey = region.problems.some(({ reason }) => reason.startsWith('duplicated'));
  return hasDuplicateKey && region.end - region.start >= MAX_UNIQUE_KEYS_LENGTH ? undefined : parseCoreDocument(region);
}

/** The problems of a region whose first error is `error`. Its later errors are mostly consequences, and are not used. */
function listProblems({ file, start, end, nodes, problems }: Region, error: CoreError): SyntaxProblem[] {
  const { text } = file;
  const errorLine = lineStart(text, error.offset);
  const shared = problems.filter(({ reason, hole }) => !TOLERATED_REASON.test(reason) || hole.end >= errorLine);
  if (shared.length > 0) return shared;
  // Repairs leave the tree intact, so their holes are empty.
  const repairs = nodes
    .flatMap(listRepairs)
    .map((repair) => ({ ...repair.at, reason: repair.reason, hole: file.span(0, 0), repair }));
  if (repairs.length > 0) return repairs;
  const offset = Math.min(error.offset, trimEnd(text, start, end));
  const at = file.span(offset, trimEnd(text, offset, lineEnd(text, offset)));
  return [{ ...at, reason: error.message, code: error.code, hole: at }];
}
