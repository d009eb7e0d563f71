import type { Operation, Subject, Variables } from '../../../../server/src/protocol/messages';
import type { EntryView, Kind, Overview } from '../../../../server/src/protocol/prompt-profiles';
import type { Action } from '../preview/messages';

// What the page and its panel say to each other.

export const QUERIES = ['presets', 'promptProfilePreview', 'sealedSessions', 'sealedSession'] as const;
export const COMMANDS = [
  'editPromptSection',
  'duplicatePromptEntry',
  'renamePromptEntry',
  'deletePromptEntry',
] as const;

/** Text that was typed and is not in the file yet. */
export interface Draft {
  readonly kind: Kind;
  /** As it was when the typing began, so that it can still be shown if it leaves the file. */
  readonly entry: EntryView;
  readonly field: 'title' | 'body';
  /** The file's text that this is to replace. */
  readonly was: string;
  readonly text: string;
}

export const saving = ({ kind, entry, field, was, text }: Draft): Operation => ({
  name: 'editPromptEntry',
  args: { kind, id: entry.key, [field]: text, was: { [field]: was } },
});

export type Call =
  | { readonly kind: 'ask'; readonly name: (typeof QUERIES)[number]; readonly params: unknown }
  | { readonly kind: 'perform'; readonly operation: Operation };

export type FromPage =
  | (Call & { readonly id: number })
  | { readonly kind: 'ready' | 'save' }
  | { readonly kind: 'drafts'; readonly drafts: readonly Draft[] }
  | Extract<Action, { kind: 'reveal' | 'choose' | 'copy' }>
  | { readonly kind: 'command'; readonly name: (typeof COMMANDS)[number]; readonly subject: Subject };

export type ToPage =
  /** Without an overview, only the answers to queries may have changed. */
  | { readonly kind: 'changed'; readonly overview?: Overview }
  | { readonly kind: 'drafts'; readonly drafts: readonly Draft[] }
  | { readonly kind: 'samples'; readonly variables?: Variables }
  | { readonly kind: 'select'; readonly subject: Subject }
  /** An empty `error` is a question that the user dismissed. */
  | { readonly kind: 'reply'; readonly id: number; readonly value?: unknown; readonly error?: string };

export const subjectOf = (kind: Kind, key: string): Subject =>
  kind === 'section' ? { promptSection: key } : { promptProfile: key };
