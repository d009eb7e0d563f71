import type { MarkupContent } from 'vscode-languageserver-types';

/** Text that stays text in Markdown, whatever it holds. */
export const plain = (text: string): string => text.replaceAll(/[\\`*_{}[\]()<>#+!|~&$]/g, '\\$&');

const fenceFor = (text: string, least: number): string =>
  '`'.repeat(Math.max(least, ...[...text.matchAll(/`+/g)].map(([run]) => run.length + 1)));

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return fence + pad + text.replaceAll(/[\r\n]+/g, ' ') + pad + fence;
}

export function codeBlock(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A package's own docs are Markdown, but may not load pictures. */
export const packageDoc = (text: string | undefined): string | undefined => text?.replaceAll('![', '!\u200B[');

export const paragraphs = (...parts: (string | undefined | false)[]): string => parts.filter(Boolean).join('\n\n');

/** What the functions above write: a block of code, a span of code, an escape, and the marks of bold text. */
const MARKUP = /^(`{3,})\w*\n([^]*?)\n\1$|(`+)(?!`)(.*?[^`])\3(?!`)|\\([!-/:-@[-`{-~])|\*\*/gm;

/** Our Markdown, or the same without its marks for an editor that would show them. */
export function markup(value: string, isMarkdown: boolean): MarkupContent {
  if (isMarkdown) return { kind: 'markdown', value };
  const unmarked = (
    _all: string,
    _fence?: string,
    block?: string,
    _ticks?: string,
    span?: string,
    escaped?: string,
  ): string => block ?? span?.replace(/^ (.*) $/, '$1') ?? escaped ?? '';
  return { kind: 'plaintext', value: value.replaceAll(MARKUP, unmarked) };
}
