import { diffWordsWithSpace } from 'diff';
import { isRecord } from '../../base/collections';
import type { Host } from '../../model/home/host';
import { storedRecords } from '../../model/home/storage';
import { libraryOf, type Section } from '../../model/prompt-profiles/library';
import { maskText } from '../../model/secrets';
import { referencesIn } from '../../model/variables';

const RECORD_VERSION = 1;
/** Beyond this many changed words, a text is shown as replaced whole. */
const MAX_EDITS = 500;

export interface SealedSection {
  readonly id: string;
  readonly order: number;
  /** As the model got it, variables filled in. */
  readonly text: string;
  /** Today's section of that id, compared with it. */
  readonly today: 'same' | 'changed' | 'off' | 'gone' | 'unknown';
}

/** The sections that the plugin fixed for a session at its first turn. They never change again. */
export interface SealedSession {
  readonly id: string;
  readonly path: string;
  readonly sections: readonly SealedSection[];
}

export interface TextChange {
  readonly kind: 'kept' | 'removed' | 'added';
  readonly text: string;
}

export interface SealedDetails extends SealedSession {
  /** `changes` lead from the sealed text to today's. */
  readonly sections: readonly (SealedSection & { readonly title?: string; readonly changes?: readonly TextChange[] })[];
}

type Stored = Omit<SealedSection, 'today'>;

const isStored = (value: unknown): value is Stored =>
  isRecord(value) && typeof value.id === 'string' && typeof value.order === 'number' && typeof value.text === 'string';

export function sealedSessions(host: Host): SealedSession[] {
  const library = libraryOf(host);
  const compared = ({ id, order, text }: Stored): SealedSection => ({
    id,
    order,
    text: maskText(text),
    today: compare(text, library.sections.get(id)),
  });
  return (storedRecords(host, 'prompt_profiles', 'sessions') ?? []).flatMap(
    ({ key, path, version, value: { sections } }) =>
      version === RECORD_VERSION && Array.isArray(sections) && sections.every(isStored)
        ? [{ id: key, path, sections: sections.map(compared) }]
        : [],
  );
}

export function sealedDetails(host: Host, session: SealedSession): SealedDetails {
  const sections = session.sections.map((sealed) => {
    const { title, body = '' } = libraryOf(host).sections.get(sealed.id) ?? {};
    const changes = sealed.today === 'changed' ? changesBetween(sealed.text, maskText(body)) : undefined;
    return { ...sealed, title, changes };
  });
  return { ...session, sections };
}

function compare(sealed: string, section: Section | undefined): SealedSection['today'] {
  if (!section) return 'gone';
  if (section.state !== 'on') return 'off';
  if (section.body === undefined) return 'unknown';
  return couldGive(section.body, sealed) ? 'same' : 'changed';
}

/** Whether some values of its variables turn `body` into `text`. The record does not keep the values. */
function couldGive(body: string, text: string): boolean {
  const references = referencesIn(body);
  const [first, ...rest] = [{ end: 0 }, ...references].map(({ end }, index) =>
    body.slice(end, references[index]?.start),
  );
  const last = rest.pop();
  if (last === undefined) return text === body;
  let offset = first?.length ?? 0;
  const values: string[] = [];
  for (const part of rest) {
    const found = text.indexOf(part, offset);
    if (found < 0) return false;
    values.push(text.slice(offset, found));
    offset = found + part.length;
  }
  values.push(text.slice(offset, text.length - last.length));
  const fits = text.startsWith(first ?? '') && text.endsWith(last) && offset <= text.length - last.length;
  // A value is a name or a path. Several lines in its place are text that has since been taken out.
  return fits && values.every((value) => !value.includes('\n'));
}

function changesBetween(before: string, after: string): TextChange[] {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS });
  return (
    changes?.map(({ value, added, removed }) => ({
      kind: added ? 'added' : removed ? 'removed' : 'kept',
      text: value,
    })) ?? [
      { kind: 'removed', text: before },
      { kind: 'added', text: after },
    ]
  );
}
