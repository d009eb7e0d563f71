import { t } from '@vscode/l10n';
import type { Preview, PreviewSection, PreviewTool } from '../../../../server/src/protocol/messages';
import { isSent } from '../../../../server/src/protocol/preview';

const PER_ASCII_CHARACTER = 0.25;
const PER_OTHER_CHARACTER = 0.6;

/** A rough count, since the tokenizer is the model's own. Null where not even the size is known. */
export function tokensOf({ size, ...item }: PreviewSection | PreviewTool): number | null {
  if (size === null) return null;
  const text = 'text' in item ? item.text : item.description;
  const others = text?.replaceAll(/\p{ASCII}+/gu, '').length ?? 0;
  return Math.ceil((size - others) * PER_ASCII_CHARACTER + others * PER_OTHER_CHARACTER);
}

export const formatCount = (count: number): string => count.toLocaleString(document.documentElement.lang);

export interface Share {
  readonly kind: 'authored' | 'built-in' | 'schemas';
  readonly label: string;
  readonly items: readonly (PreviewSection | PreviewTool)[];
}

/** What is sent with every turn. */
export function sharesOf({ sections, tools }: Preview): Share[] {
  const sent = sections.filter(isSent);
  return [
    { kind: 'authored', label: t('Written text'), items: sent.filter(({ isAuthored }) => isAuthored) },
    { kind: 'built-in', label: t('Built-in text'), items: sent.filter(({ isAuthored }) => !isAuthored) },
    { kind: 'schemas', label: t('Tool schemas'), items: tools.filter(({ isDirect, isSure }) => isDirect && isSure) },
  ];
}

export const totalOf = (items: Share['items']): number => items.reduce((sum, item) => sum + (tokensOf(item) ?? 0), 0);
