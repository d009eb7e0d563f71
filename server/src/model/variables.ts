import { own } from '../base/collections';

/** A `{{…}}` in prompt text. `name` is absent when DSH calls it malformed. */
export interface Reference {
  readonly start: number;
  readonly end: number;
  readonly name?: string;
}

const VARIABLE_NAME = /^[a-z][a-z0-9_]*$/;

/** A reference to no variable stays as it is, and values are not scanned again. */
export function fillIn(text: string, variables: Readonly<Record<string, string>>): string {
  return text.replaceAll(/\{\{([a-z][a-z0-9_]*)\}\}/g, (reference, name: string) => own(variables, name) ?? reference);
}

/** Reads references as DSH does: `{{` is plain text only when no `}}` follows it anywhere. */
export function referencesIn(text: string): Reference[] {
  const references: Reference[] = [];
  for (let start = text.indexOf('{{'), close = -1; start >= 0;) {
    if (close < start + 2) close = text.indexOf('}}', start + 2);
    if (close < 0) break;
    const inside = text.slice(start + 2, close);
    const next = inside.indexOf('{{', 1);
    let end = next < 0 ? close + 2 : start + 2;
    if (next < 0 && inside.startsWith('{') && text[end] === '}') end++;
    references.push({ start, end, name: VARIABLE_NAME.test(inside) ? inside : undefined });
    start = text.indexOf('{{', end);
  }
  return references;
}
