import type { CompletionItemKind } from 'vscode-languageserver-types';

export interface Suggestion {
  readonly label: string;
  readonly kind: CompletionItemKind;
  /** A snippet. Lines after the first are indented from the map that holds the cursor. */
  readonly text: string;
  readonly detail?: string;
  readonly doc?: string;
  /** Lower comes first; the default is 1. */
  readonly rank?: number;
  /** The next thing to type has suggestions too. */
  readonly leadsOn?: boolean;
}

export const literal = (text: string): string => text.replaceAll(/[$}\\]/g, '\\$&');

/** A snippet as an editor without snippets should insert it. */
export function withoutTabStops(snippet: string): string {
  return snippet.replaceAll(
    /\\([$}\\])|\$\{\d+:((?:\\.|[^}\\])*)\}|\$\{\d+\|([^,|]*)[^}]*\}|\$\d+/g,
    (_all, escaped?: string, fallback?: string, first?: string) =>
      escaped ?? fallback?.replaceAll(/\\(.)/g, '$1') ?? first ?? '',
  );
}
