import type { EntryView, Kind, SectionView } from '../../../../server/src/protocol/prompt-profiles';
import { saving, type Draft } from './messages';
import { perform, tell } from './panel';

const PAUSE_MS = 500;

export interface Field {
  readonly kind: Kind;
  readonly entry: EntryView;
  readonly field: Draft['field'];
}

export type FieldState =
  | { readonly is: 'saved' | 'unsaved' | 'orphaned' }
  | { readonly is: 'refused'; readonly reason: string }
  /** The file's text changed under the typing. */
  | { readonly is: 'contested'; readonly theirs: string };

interface Pending {
  draft: Draft;
  timer?: ReturnType<typeof setTimeout>;
  isSaving?: boolean;
  refusal?: string;
}

const keyOf = ({ kind, entry, field }: Field): string => `${kind} ${field} ${entry.key}`;
const textIn = (entry: EntryView, field: Field['field']): string => (entry as SectionView)[field] ?? '';

/** Holds what the user types until the file has it. A draft is dropped only once it is saved, or on request. */
export class Drafts {
  private pending = new Map<string, Pending>();

  constructor(
    private readonly stored: (kind: Kind, key: string) => EntryView | undefined,
    private readonly onChange: () => void,
  ) {}

  get isEmpty(): boolean {
    return this.pending.size === 0;
  }

  textOf(field: Field): string {
    return this.pending.get(keyOf(field))?.draft.text ?? textIn(field.entry, field.field);
  }

  stateOf(field: Field): FieldState {
    const { draft, isSaving, refusal } = this.pending.get(keyOf(field)) ?? {};
    const entry = this.stored(field.kind, field.entry.key);
    if (!draft) return { is: 'saved' };
    if (!entry) return { is: 'orphaned' };
    const theirs = textIn(entry, field.field);
    if (!isSaving && theirs !== draft.was && theirs !== draft.text) return { is: 'contested', theirs };
    return refusal ? { is: 'refused', reason: refusal } : { is: 'unsaved' };
  }

  orphans(kind: Kind): EntryView[] {
    const drafts = [...this.pending.values()].map(({ draft }) => draft);
    const lost = drafts.filter((draft) => draft.kind === kind && !this.stored(kind, draft.entry.key));
    return [...new Map(lost.map(({ entry }) => [entry.key, entry])).values()];
  }

  type(field: Field, text: string): void {
    const earlier = this.pending.get(keyOf(field));
    const draft = { ...field, was: earlier?.draft.was ?? textIn(field.entry, field.field), text };
    const pending = Object.assign(earlier ?? {}, { draft });
    this.pending.set(keyOf(field), pending);
    this.saveSoon(pending);
    this.changed();
  }

  /** Settles a contest in favour of what was typed. */
  insist(field: Field, theirs: string): void {
    const pending = this.pending.get(keyOf(field));
    if (pending) pending.draft = { ...pending.draft, was: theirs };
    this.flush(field);
  }

  discard(field: Field): void {
    clearTimeout(this.pending.get(keyOf(field))?.timer);
    this.pending.delete(keyOf(field));
    this.changed();
  }

  flush(field: Field): void {
    const pending = this.pending.get(keyOf(field));
    if (pending) void this.save(pending);
  }

  /** The file has changed, so what kept a draft out of it may be gone. */
  retry(): void {
    for (const pending of this.pending.values()) this.saveSoon(pending);
  }

  restore(drafts: readonly Draft[]): void {
    this.pending = new Map(drafts.map((draft) => [keyOf(draft), { draft }]));
    this.retry();
  }

  private saveSoon(pending: Pending): void {
    clearTimeout(pending.timer);
    pending.timer = setTimeout(() => this.save(pending), PAUSE_MS);
  }

  private async save(pending: Pending): Promise<void> {
    const { draft } = pending;
    const { is } = this.stateOf(draft);
    if (this.pending.get(keyOf(draft)) !== pending || is === 'contested' || is === 'orphaned') return;
    if (pending.isSaving) return this.saveSoon(pending);
    clearTimeout(pending.timer);
    pending.isSaving = true;
    try {
      await perform(saving(draft));
      pending.refusal = undefined;
      if (pending.draft.text === draft.text) this.pending.delete(keyOf(draft));
      else pending.draft = { ...pending.draft, was: draft.text };
    } catch (error) {
      pending.refusal = (error as Error).message;
    }
    pending.isSaving = false;
    this.changed();
  }

  private changed(): void {
    tell({ kind: 'drafts', drafts: [...this.pending.values()].map(({ draft }) => draft) });
    this.onChange();
  }
}
