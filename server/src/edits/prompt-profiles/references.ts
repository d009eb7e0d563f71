import { t } from '@vscode/l10n';
import { Refusal, unknownName } from '../../base/refusal';
import { SCOPES } from '../../model/companions/prompt-profiles';
import { anchorsOf } from '../../model/prompt-profiles/anchors';
import { fullId } from '../../model/prompt-profiles/ids';
import { libraryOf, type Library, type Profile, type Reference } from '../../model/prompt-profiles/library';
import { moveBelow, type Ordered } from '../../model/prompt-profiles/placement';
import { get } from '../../yaml/nodes';
import type { Draft } from '../draft';
import type { Outcome, Session } from '../operations/operation';
import { overrideConfig, type ConfigEdit } from '../override-config';
import { checkResolved, writableLibrary } from './writable';

const ORDER_STEP = 100;

/** A row of a profile. `index` tells apart two references to one section. */
export interface Listed {
  readonly section: string;
  readonly index?: number;
}

interface Settings {
  readonly order?: number;
  readonly scope?: string;
}

export function addPromptReference(
  session: Session,
  { profile: name, section, order, scope = 'inherit' }: Settings & { profile: string; section: string },
): Outcome {
  const library = writableLibrary(session);
  const profile = library.profiles.require(name);
  const { id } = library.sections.require(section);
  checkResolved(library, profile);
  checkSettings({ order, scope });
  const highest = profile.references.reduce((most, reference) => Math.max(most, reference.order), 0);
  editList(session.draft, library, profile, (editor, list) =>
    editor.insert(list, [{ id, order: order ?? highest + ORDER_STEP, scope }]),
  );
  return { title: t('Added {0} to {1}', id, profile.id), effect: 'next-session' };
}

/** `below` moves it under another row or an anchor's name, or with null to the very top. */
export function changePromptReference(
  session: Session,
  { profile: name, below, scope, ...target }: Listed & Settings & { profile: string; below?: Listed | string | null },
): Outcome {
  const library = writableLibrary(session);
  const profile = library.profiles.require(name);
  const reference = requireReference(library, profile, target);
  checkResolved(library, profile);
  checkSettings({ order: target.order, scope });
  const { order, index } =
    below === undefined
      ? { order: target.order, index: reference.index }
      : placeBelow(library, profile, reference, below);
  editList(session.draft, library, profile, (editor, list) => {
    const item = [...list, reference.index];
    if (order !== undefined) editor.set([...item, 'order'], order);
    if (scope !== undefined) editor.set([...item, 'scope'], scope);
    if (index === reference.index) return;
    const value = editor.node(item)?.value;
    editor.remove(item);
    editor.insert(list, [value], index);
  });
  return { title: t('Changed {0} in {1}', reference.id, profile.id), effect: 'next-session' };
}

function placeBelow(library: Library, profile: Profile, moved: Reference, below: Listed | string | null): Ordered {
  const anchors = anchorsOf(library.host);
  const isAnchor = below === null || anchors.some(({ name }) => name === below);
  const row = typeof below === 'string' ? { section: below } : below;
  const spot = isAnchor || !row ? (below as string | null) : requireReference(library, profile, row).index;
  return moveBelow(profile.references, anchors, moved, spot) ?? moved;
}

/** Unlike the other changes, this works on a profile that names a missing section, since it is how to mend one. */
export function removePromptReference(
  session: Session,
  { profile: name, ...target }: Listed & { profile: string },
): Outcome {
  const library = writableLibrary(session);
  const profile = library.profiles.require(name);
  const { id, index } = requireReference(library, profile, target);
  editList(session.draft, library, profile, (editor, list) => editor.remove([...list, index]));
  return { title: t('Removed {0} from {1}', id, profile.id), effect: 'next-session' };
}

/** Takes a section out of every profile. */
export function dropReferences(draft: Draft, sectionId: string): void {
  for (const { key } of libraryOf(draft.home.host).usersOf(sectionId)) {
    const library = libraryOf(draft.home.host);
    const profile = library.profiles.require(key);
    const doomed = profile.references.filter(({ id }) => id === sectionId).toReversed();
    editList(draft, library, profile, (editor, list) => doomed.forEach(({ index }) => editor.remove([...list, index])));
  }
}

function editList(draft: Draft, { host }: Library, { instance, title }: Profile, edit: ConfigEdit): void {
  if (get(instance.row.get('config'), 'sections')?.kind === 'expression')
    throw new Refusal(t('A script lists the sections of "{0}". Edit it by hand.', title));
  overrideConfig(draft, host, instance, (editor, config) => edit(editor, [...config, 'sections']));
}

/** The list may have changed since `index` was read, so it only chooses among the references to that section. */
function requireReference(
  { sections }: Library,
  { references, title }: Profile,
  { section, index }: Listed,
): Reference {
  const names = [section, sections.find(section)?.id, fullId('section', section)];
  const matches = names.map((name) => references.filter(({ id }) => id === name)).find(({ length }) => length > 0);
  if (!matches) {
    const known = references.map(({ id }) => id);
    throw unknownName(t('"{0}" does not have the section "{1}".', title, section), section, known);
  }
  const found = matches.length === 1 ? matches[0] : matches.find((match) => match.index === index);
  if (found) return found;
  const indexes = matches.map((match) => match.index).join(', ');
  throw new Refusal(t('"{0}" has "{1}" more than once. Name one by its index: {2}.', title, section, indexes));
}

function checkSettings({ order, scope }: Settings): void {
  if (order !== undefined && !Number.isFinite(order)) throw new Refusal(t('An order must be a number.'));
  if (scope !== undefined && !Object.hasOwn(SCOPES, scope))
    throw unknownName(t('There is no scope "{0}".', scope), scope, Object.keys(SCOPES));
}
