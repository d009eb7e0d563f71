import { diffArrays } from 'diff';
import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { FileChange } from '../edits/plan';
import { rangeOf, SourceFile } from '../yaml/source-file';
import { commonEnds } from '../yaml/text';
import type { Context } from './context';

/** Comparing costs the square of the lines that differ. Past this many, one wide edit will do. */
const MOST_CHANGED_LINES = 1000;

/** Nothing if a change creates, moves or deletes a file. */
export function workspaceEdit(changes: readonly FileChange[], context: Context): WorkspaceEdit | undefined {
  const edits = changes.map(({ path, before, after }) =>
    before instanceof SourceFile && after instanceof SourceFile
      ? ([context.uris.uriOf(path), editsBetween(before, after.text)] as const)
      : undefined,
  );
  return edits.every((edit) => edit !== undefined) ? inDocuments(edits, context) : undefined;
}

/** With versions, an editor refuses edits to a text that has changed since. */
export function inDocuments(
  byUri: readonly (readonly [uri: string, edits: TextEdit[]])[],
  { can, documents }: Context,
): WorkspaceEdit {
  if (!can.versionedEdits) return { changes: Object.fromEntries(byUri) };
  return {
    documentChanges: byUri.map(([uri, edits]) => ({
      textDocument: { uri, version: documents.get(uri)?.version ?? null },
      edits,
    })),
  };
}

/** One edit for each place that differs, so that cursors, folds and marks between them stay put. */
export function editsBetween(file: SourceFile, next: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const [before, after] of alignedParts(file.text, next)) {
    if (before !== after) {
      const [head, tail] = sharedEnds(before, after);
      const range = rangeOf(file.span(offset + head, offset + before.length - tail));
      edits.push({ range, newText: after.slice(head, after.length - tail) });
    }
    offset += before.length;
  }
  return edits;
}

/** Both texts, cut at line ends into parts that correspond. */
function alignedParts(before: string, after: string): [before: string, after: string][] {
  const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const runs = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MOST_CHANGED_LINES });
  if (!runs) return [[before, after]];
  return runs.flatMap(({ value, added, removed }, index): [string, string][] => {
    if (removed && runs[index + 1]?.added) return [];
    if (!added) return [[value.join(''), removed ? '' : value.join('')]];
    const old = runs[index - 1]?.removed ? (runs[index - 1]?.value ?? []) : [];
    return old.length === value.length
      ? value.map((line, number) => [old[number] as string, line])
      : [[old.join(''), value.join('')]];
  });
}

/** No position lies inside a line end or a character. */
function sharedEnds(before: string, after: string): [head: number, tail: number] {
  const splitsPair = (within: string, offset: number): boolean =>
    /^(\r\n|[\uD800-\uDBFF][\uDC00-\uDFFF])$/.test(within.slice(Math.max(0, offset - 1), offset + 1));
  let [head, tail] = commonEnds(before, after);
  if (splitsPair(before, head) || splitsPair(after, head)) head--;
  if (splitsPair(before, before.length - tail) || splitsPair(after, after.length - tail)) tail--;
  return [head, tail];
}
