import { isDeepStrictEqual } from 'node:util';
import { CORE_NUMBER, JS_YAML_NUMBER } from './dialect';
import { nodeAt, type Node, type Span } from './nodes';
import { renderFlow } from './render';
import type { SourceFile } from './source-file';
import { columnOf, lineEnd, lineStart, nextLine, skipSpaces, trimEnd } from './text';

/** Text that only js-yaml accepts, with a change of white space after which the `yaml` package reads the same value. */
export interface Repair {
  readonly reason:
    | 'under-indented text'
    | 'under-indented collection'
    | 'unseparated comment'
    | 'byte order mark'
    | 'carriage return';
  readonly at: Span;
  readonly replaced: Span;
  readonly text: string;
}

const isQuoted = (node: Node | undefined): boolean =>
  !!node && 'style' in node && (node.style === 'single' || node.style === 'double');

function listChildren(node: Node): readonly Node[] {
  if (node.aliasOf) return [];
  if (node.kind === 'mapping') return node.pairs.flatMap(({ key, value }) => [key, value]);
  return node.kind === 'sequence' ? node.items : [];
}

/** Lists the repairs within `root`, a node of js-yaml's tree, in document order. */
export function listRepairs(root: Node): Repair[] {
  const { file } = root;
  const { text } = file;
  const carriageReturn = text.slice(root.start, root.end + 2).search(/\r(?!\n|$)/);
  if (carriageReturn >= 0) {
    const offset = root.start + carriageReturn;
    const at = file.span(lineStart(text, offset), offset);
    return [{ reason: 'carriage return', at, replaced: file.yamlSpan, text: text.replaceAll(/\r\n?/g, '\n') }];
  }
  const repairs: Repair[] = [];
  const checkComment = (offset: number): void => {
    if (text[offset] !== '#') return;
    const at = file.span(offset, trimEnd(text, offset, lineEnd(text, offset)));
    repairs.push({ reason: 'unseparated comment', at, replaced: file.span(offset, offset), text: ' ' });
  };
  const visitNode = (node: Node): void => {
    const isFlow = 'flow' in node && node.flow && /[[{]/.test(text.charAt(node.contentStart));
    if (!node.aliasOf && (isFlow || isQuoted(node))) {
      const repair = node.parent?.flow === false && findIndentRepair(node, columnOf(text, node.parent.contentStart));
      if (repair) repairs.push(repair);
      if (isFlow) checkComment(node.contentStart + 1);
      checkComment(node.end);
    }
    if (node.parent?.flow && node.end > node.start) {
      const next = skipSpaces(text, node.end);
      if (text[next] === ',' && node.end < node.parent.end) checkComment(next + 1);
    }
    for (const child of listChildren(node)) visitNode(child);
  };
  if (file.reading.bom && !root.parent && /^ *-[ \r\n]/.test(text))
    repairs.push({ reason: 'byte order mark', at: file.firstLine, replaced: file.span(0, 0), text: file.eol });
  visitNode(root);
  return repairs.toSorted((a, b) => a.at.start - b.at.start);
}

/** The continuation lines of `node` must be indented more than `indent`, the column of its key or dash. */
function findIndentRepair(node: Node, indent: number): Repair | undefined {
  const { file, contentStart, end } = node;
  const { text } = file;
  let firstOffset: number | undefined;
  let minColumn = indent;
  for (let line = nextLine(text, contentStart); line < end; line = nextLine(text, line)) {
    let first = line;
    while (text[first] === ' ') first++;
    const column = first - line;
    if (column > indent || first === lineEnd(text, first)) continue;
    const isComment = text[skipSpaces(text, first)] === '#' && !isQuoted(nodeAt(node, first));
    const isAlignedCloser = !isQuoted(node) && first === end - 1 && column === indent;
    if (isComment || isAlignedCloser) continue;
    firstOffset ??= first;
    minColumn = Math.min(minColumn, column);
  }
  if (firstOffset === undefined) return undefined;
  const replaced = file.span(lineEnd(text, contentStart), end);
  const isOnlyCloser = !isQuoted(node) && firstOffset === end - 1;
  const padding = ' '.repeat(indent - minColumn + (isOnlyCloser ? 0 : 2));
  return {
    reason: isQuoted(node) ? 'under-indented text' : 'under-indented collection',
    at: file.span(firstOffset, trimEnd(text, firstOffset, lineEnd(text, firstOffset))),
    replaced,
    text: text.slice(replaced.start, end).replaceAll(/\n( *)(?=[^ \r\n])/g, (lead, spaces: string, index: number) => {
      const isCloser = !isQuoted(node) && replaced.start + index + lead.length === end - 1;
      if (isCloser) return `\n${spaces.padEnd(indent)}`;
      return isOnlyCloser ? lead : lead + padding;
    }),
  };
}

type Replacement = Pick<Repair, 'replaced' | 'text'>;

function listScalarReplacements(node: Node): Replacement[] {
  if (node.kind === 'expression' && node.file.text[node.contentStart] === '{' && node.start === node.contentStart)
    return [{ replaced: node, text: renderFlow(node.value) }];
  if (node.kind !== 'scalar' || node.style !== 'plain' || node.aliasOf)
    return listChildren(node).flatMap(listScalarReplacements);
  const replaced = node.file.span(node.contentStart, node.end);
  const source = node.file.text.slice(node.contentStart, node.end);
  return (typeof node.value === 'number' ? JS_YAML_NUMBER : CORE_NUMBER).test(source)
    ? [{ replaced, text: renderFlow(node.value) }]
    : [];
}

/** Applies the replacements that do not overlap an earlier one. */
function applyReplacements(file: SourceFile, replacements: readonly Replacement[]): SourceFile {
  let [text, offset] = ['', 0];
  for (const replacement of replacements.toSorted((a, b) => a.replaced.start - b.replaced.start)) {
    if (replacement.replaced.start < offset) continue;
    text += file.text.slice(offset, replacement.replaced.start) + replacement.text;
    offset = replacement.replaced.end;
  }
  return replacements.length > 0 ? file.withText(text + file.text.slice(offset)) : file;
}

/**
 * Returns `file` with every repair applied, or `file` itself if none applies. With `preservesScalars`, scalars whose
 * type differs between the parsers are respelled so that both read js-yaml's value.
 */
export function repairForCoreYaml(file: SourceFile, preservesScalars: boolean): SourceFile {
  const original = file.withParser('js-yaml');
  if (original.yaml.problems.length > 0) return file;
  // Repairs of line breaks, indentation and comments can overlap, so each may need a pass of its own.
  const passes = [listRepairs, listRepairs, listRepairs, ...(preservesScalars ? [listScalarReplacements] : [])];
  let repaired = original;
  for (const listReplacements of passes) {
    const { root } = repaired.yaml;
    if (root) repaired = applyReplacements(repaired, listReplacements(root));
  }
  const isEquivalent = isDeepStrictEqual(repaired.yaml.root?.value, original.yaml.root?.value);
  return repaired !== original && isEquivalent ? repaired.withParser(file.parser) : file;
}
