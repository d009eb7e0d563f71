import { CompletionItemKind, InsertTextFormat, type CompletionItem, type Range } from 'vscode-languageserver-types';
import { formats } from '../../schema/formats';
import { branchesOf, childOf, choicesOf, keysOf, typeOf, type Schema } from '../../schema/schema';
import { get, itemsOf, pairOf, pairsOf, pathOf, sourceOf, type Node } from '../../yaml/nodes';
import { rangeOf, type SourceFile } from '../../yaml/source-file';
import { lineStart, skipSpaces, trimEnd } from '../../yaml/text';
import { describeKey } from '../language/describe';
import type { Document } from '../language/document';
import { markup } from '../language/markdown';
import { placeOf, type Place } from '../language/place';
import { keyRoleOf } from '../language/referents';
import { cursorAt, type Cursor } from './cursor';
import { moduleSuggestions, rowSuggestions, type RowSite } from './modules';
import { literal, withoutTabStops, type Suggestion } from './suggestion';
import { entryTemplates, gateTemplates, rowTemplates, valueTemplates } from './templates';
import { literalsFor, named, namesFor } from './values';

export interface EditorAbilities {
  readonly snippets: boolean;
  /** It indents the lines of a completion like the current one. */
  readonly indents?: boolean;
  readonly markdown?: boolean;
  /** It knows more kinds of item than the protocol's first version had. */
  readonly laterKinds?: boolean;
  /** The command that opens the list again. */
  readonly suggestCommand?: string;
}

export function complete(document: Document, offset: number, editor: EditorAbilities): CompletionItem[] {
  const { file, role } = document;
  const variables =
    role === 'composition' || role === 'patch'
      ? completeVariable(file, offset, () => namesFor('prompt', document, offset))
      : undefined;
  if (variables) return variables;
  const cursor = cursorAt(file, offset);
  if (!cursor) return [];
  const range = rangeOf(cursor.token);
  return suggestions(cursor, document).map((suggestion) => asItem(suggestion, cursor, range, editor));
}

/** Whether a character that was just typed should open the list: a space or a quote does only where a value begins. */
export function opensList({ text }: SourceFile, offset: number): boolean {
  return /([:-] |[\s[,]['"]|[^ '"])$/.test(text.slice(Math.max(0, offset - 2), offset));
}

/** Inside `{{`, in any text. Undefined elsewhere. */
export function completeVariable(
  file: SourceFile,
  offset: number,
  variables: () => Pick<Suggestion, 'label' | 'detail'>[],
): CompletionItem[] | undefined {
  const typed = /\{\{(\w*)$/.exec(file.text.slice(Math.max(0, offset - 60), offset))?.[1];
  if (typed === undefined) return undefined;
  const rest = /^\w*\}{0,2}/.exec(file.text.slice(offset, offset + 60))?.[0] ?? '';
  const range = rangeOf(file.span(offset - typed.length, offset + rest.length));
  return variables().map(({ label, detail }) => ({
    label,
    detail,
    kind: CompletionItemKind.Variable,
    textEdit: { range, newText: `${label}}}` },
  }));
}

function suggestions(cursor: Cursor, document: Document): Suggestion[] {
  const { node, isKey, hasColon } = cursor;
  if (!isKey) {
    const own = placeOf(node, document);
    return [...valueSuggestions(own, cursor, document), ...nestedSuggestions(own, cursor, document)];
  }
  const map = node.parent as Node;
  const place = placeOf(map, document);
  const isAlone = pairsOf(map).length === 1 && !hasColon;
  // The mark was spelt as a key, but where a list or a plain value belongs it starts one of those.
  const item = isAlone && !map.parent?.flow ? listItemPlace(place) : undefined;
  if (item) return startOf(item, map, cursor, document).map(under('- '));
  return isAlone ? startOf(place, map, cursor, document) : keySuggestions(place, map, cursor, document);
}

/** Puts a suggestion one level down, after `opening`. */
const under =
  (opening: string) =>
  (suggestion: Suggestion): Suggestion => ({ ...suggestion, text: opening + suggestion.text.replaceAll('\n', '\n  ') });

/** On the line of a key that takes a map or rows: how they start, on the next line or else in braces. */
function nestedSuggestions(place: Place, cursor: Cursor, document: Document): Suggestion[] {
  const { node, token, canAddLines } = cursor;
  if (node.parent?.kind !== 'mapping' || /^['"!]/.test(sourceOf(token))) return [];
  const keys = keySuggestions(place, node, cursor, document);
  if (!canAddLines) return keys.map((key) => ({ ...key, text: `{ ${key.text}$0 }` }));
  const item = place.schema?.role === 'rows' || place.schema?.role === 'entries' ? listItemPlace(place) : undefined;
  return (item ? startOf(item, node, cursor, document).map(under('- ')) : keys).map(under('\n  '));
}

function listItemPlace(place: Place): Place | undefined {
  const { schema } = place;
  if (schema?.role === 'rows' || schema?.role === 'entries')
    return { schema: schema.role === 'rows' ? formats().row : formats().entry };
  const list = schema && branchesOf(schema).find(({ type }) => type === 'array');
  return list && { ...place, schema: list.inner };
}

/** What can begin a value that has nothing in it yet. */
function startOf(place: Place, map: Node, cursor: Cursor, document: Document): Suggestion[] {
  const { schema } = place;
  const keys = keySuggestions(place, map, cursor, document);
  if (!cursor.canAddLines) return keys;
  if (schema === formats().row)
    return [...keys, ...rowTemplates(), ...rowSuggestions(document, siteOf(map, cursor, document))];
  if (schema === formats().entry) return [...keys, ...entryTemplates(document.home.setup.release.declaresPresets)];
  return keys.length > 0 ? keys : valueSuggestions(place, cursor, document);
}

function siteOf(holder: Node | undefined, { node, canAddLines }: Cursor, { role }: Document): RowSite {
  return { holder, canAddLines, inPreset: role === 'composition' || pathOf(node).includes('plugins') };
}

function keySuggestions(place: Place, map: Node, cursor: Cursor, document: Document): Suggestion[] {
  const { hasColon, canAddLines, token } = cursor;
  const keys = Object.entries(keysOf(place.schema, map.value)).map(([name, schema]): Suggestion => {
    const opening = hasColon ? '' : canAddLines ? openingOf(name, schema) : ': ';
    return {
      label: name,
      kind: CompletionItemKind.Property,
      text: literal(name) + opening,
      detail: schema.type === 'any' || schema.role === 'rows' ? undefined : typeOf(schema),
      doc: describeKey(name, schema),
      rank: schema.required || name === 'id' ? 0 : 1,
      leadsOn:
        !hasColon && (opening !== ': ' || choicesOf(schema).length > 0 || (!!schema.role && schema.role !== 'prompt')),
    };
  });
  const names = namesFor(keyRoleOf(place), document, token.start);
  const ending = hasColon ? '' : place.schema === formats().row.keys?.isolate ? ': true' : ': ';
  return [...keys, ...names.map((name) => ({ ...name, text: name.text + ending }))].filter(
    ({ label }) => !pairOf(map, label),
  );
}

function openingOf(name: string, schema: Schema): string {
  const [{ type }] = branchesOf(schema) as [Schema];
  if (type === 'array') return ':\n  - ';
  return type === 'object' || type === 'dict' || name === 'config' ? ':\n  ' : ': ';
}

function valueSuggestions({ schema, holder, plugin }: Place, cursor: Cursor, document: Document): Suggestion[] {
  if (!schema) return [];
  const { token, node, canAddLines, endsLine } = cursor;
  if (schema.role === 'module') {
    const isGuard = schema === formats().entry.keys?.name;
    const guarded = isGuard && document.host.composition().byId.get(get(holder, 'id')?.value)?.name;
    if (guarded) return [named(guarded, undefined)];
    const site = { ...siteOf(holder, cursor, document), canAddLines: canAddLines && !isGuard };
    return moduleSuggestions(document, site, token);
  }
  const takesScript =
    !!plugin &&
    (schema.role === 'path' || sourceOf(token).startsWith('!') || /^(env|headers)$/.test(String(pathOf(node).at(-2))));
  const scripts =
    schema.role === 'gate' ? gateTemplates() : takesScript ? valueTemplates(schema.type === 'string') : [];
  const valuesOf = (part: Schema | undefined): Suggestion[] =>
    part ? [...(part.role === 'prompt' ? [] : namesFor(part.role, document, token.start)), ...literalsFor(part)] : [];
  const listed = new Set(itemsOf(node.parent).map(({ value }) => value));
  return [
    ...valuesOf(schema).filter(({ label }) => !listed.has(label)),
    ...valuesOf(childOf(schema, 0)).map((item) => ({ ...item, text: `[${item.text}$0]` })),
    ...(endsLine ? scripts : []),
  ];
}

function asItem(
  suggestion: Suggestion,
  { token, prefix, margin, emptyList }: Cursor,
  range: Range,
  editor: EditorAbilities,
): CompletionItem {
  const { label, kind, detail, doc, rank = 1, leadsOn } = suggestion;
  const { text, eol } = token.file;
  const line = lineStart(text, token.start);
  const indentation = editor.indents
    ? margin
    : text.slice(line, Math.min(token.start, skipSpaces(text, line))) + margin;
  const opensLine = suggestion.text.startsWith('\n');
  const snippet = (opensLine ? '' : prefix) + suggestion.text.replaceAll('\n', eol + indentation);
  const gap = opensLine ? token.file.span(trimEnd(text, line, token.start), token.start) : undefined;
  const removed = [emptyList, gap].filter((span) => span !== undefined).filter(({ start, end }) => start < end);
  // An editor shows only the items that match the text that they replace.
  const opening = /^(['"]|\[\])/.exec(sourceOf(token))?.[0];
  return {
    label,
    kind: editor.laterKinds || kind <= CompletionItemKind.Reference ? kind : CompletionItemKind.Value,
    detail,
    documentation: doc && markup(doc, !!editor.markdown),
    sortText: `${rank}${label}`,
    filterText: opening && opening + label + opening,
    insertTextFormat: editor.snippets ? InsertTextFormat.Snippet : undefined,
    textEdit: { range, newText: editor.snippets ? snippet : withoutTabStops(snippet) },
    additionalTextEdits:
      removed.length > 0 ? removed.map((span) => ({ range: rangeOf(span), newText: '' })) : undefined,
    command: leadsOn && editor.suggestCommand ? { title: '', command: editor.suggestCommand } : undefined,
  };
}
