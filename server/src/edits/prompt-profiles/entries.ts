import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { sentences } from '../../base/sentences';
import { KINDS, PROMPT_PROFILES, type Kind } from '../../model/companions/prompt-profiles';
import { randomToken } from '../../model/prompt-profiles/ids';
import { libraryOf, type Entry, type Library } from '../../model/prompt-profiles/library';
import { get } from '../../yaml/nodes';
import { inFile } from '../draft';
import { overrideOf, removeHostRow } from '../host-override';
import { confirm, type Outcome, type Session } from '../operations/operation';
import { overrideConfig } from '../override-config';
import { switchAt } from '../switch-row';
import { forgetProfile } from './choices';
import { dropReferences } from './references';
import { checkResolved, installAdvice, newId, writableLibrary } from './writable';

export interface EntryTarget {
  readonly kind: Kind;
  readonly id: string;
}

export interface EntryText {
  readonly title?: string;
  /** Only a section has one. */
  readonly body?: string;
}

/** Without an id, it gets a random one, as in the plugin. */
export function createPromptEntry(
  session: Session,
  { kind, id, title, body = '' }: EntryText & { kind: Kind; id?: string },
): Outcome {
  const content = kind === 'section' ? { body } : { sections: [] };
  return append(session, kind, id, title?.trim() || (kind === 'section' ? 'Section' : 'Profile'), content);
}

export function duplicatePromptEntry(session: Session, { kind, id, to }: EntryTarget & { to?: string }): Outcome {
  const library = writableLibrary(session);
  const { title, instance } = library.shelf(kind).require(id);
  if (kind === 'profile') checkResolved(library, library.profiles.require(id));
  const key = kind === 'section' ? 'body' : 'sections';
  const content = get(instance.row.get('config'), key)?.value ?? instance.config[key] ?? '';
  if (typeof content === 'symbol')
    throw new Refusal(t('The config of "{0}" is not written out as a map. Edit it by hand.', instance.row.label));
  return append(session, kind, to, t('{0} (copy)', title), { [key]: content });
}

function append(session: Session, kind: Kind, typed: string | undefined, title: string, content: object): Outcome {
  const library = writableLibrary(session);
  const id = newId(library, kind, typed ?? randomToken());
  if (!library.isInstalled && library.isEmpty) confirmUninstalled(session, library);
  const row = { id, name: KINDS[kind].module, config: { id, title, ...content } };
  session.draft.insert(inFile(library.host.patchPath), [{ insert: [row] }]);
  return {
    title: kind === 'section' ? t('Created the prompt section {0}', id) : t('Created the prompt profile {0}', id),
    effect: 'next-session',
  };
}

function confirmUninstalled({ home, ask }: Session, library: Library): void {
  const isFatal = !home.setup.release.declaresPresets;
  const outcome = isFatal ? t('DSH will not start.') : t('The row will not start.');
  ask({
    id: 'not-installed',
    message: sentences(t('{0} is not installed.', PROMPT_PROFILES), outcome, installAdvice(library)),
    choices: [{ answer: 'anyway', label: t('Create it anyway') }],
    isNotice: !isFatal,
  });
}

/** `was` is the text that the user started from. If it is no longer the live one, nothing is written over it. */
export function editPromptEntry(
  session: Session,
  { kind, id, was = {}, title, body }: EntryTarget & EntryText & { was?: EntryText },
): Outcome {
  const library = writableLibrary(session);
  const entry = library.shelf(kind).require(id);
  if (kind === 'profile') {
    if (body !== undefined) throw new Refusal(t('A profile has no body: its text is in its sections.'));
    checkResolved(library, library.profiles.require(id));
  }
  if (title?.trim() === '') throw new Refusal(t('A title cannot be blank.'));
  const changes = Object.entries({ title, body }).filter(([, text]) => text !== undefined);
  for (const [key, text] of changes) {
    const [live, expected] = [entry.instance.config[key], was[key as keyof EntryText]];
    if (expected !== undefined && live !== expected && live !== text)
      throw new Refusal(t('"{0}" was changed elsewhere while you were typing. Nothing was written.', entry.title));
  }
  overrideConfig(session.draft, library.host, entry.instance, (editor, config) => {
    for (const [key, text] of changes) editor.set([...config, key], text);
  });
  return { title: t('Edited {0}', entry.id), effect: 'next-session' };
}

/** Deletes a row that the profile's patch inserts. Any other can only be turned off. */
export function removePromptEntry(session: Session, { kind, id }: EntryTarget): Outcome {
  const { draft } = session;
  const before = writableLibrary(session);
  const doomed = before.shelf(kind).require(id);
  const isOurs = doomed.instance.row.node.file.path === before.host.patchPath;
  const hasTwin = before
    .shelf(kind)
    .all.some((other) => other !== doomed && other.id === doomed.id && other.state === 'on');
  if (!hasTwin && kind === 'profile') forgetProfile(draft, before, doomed.id);
  if (!hasTwin && kind === 'section' && isOurs && shouldUnlink(session, before, doomed))
    dropReferences(draft, doomed.id);

  // Those edits may have added or removed entries.
  const library = libraryOf(draft.home.host);
  const entry = library.shelf(kind).all[before.shelf(kind).all.indexOf(doomed)] as Entry;
  if (!isOurs) return switchEntry(session, library, entry, false);
  const { node, overrides } = entry.instance.row;
  removeHostRow(draft, { node, overrides: overrides.filter(({ file }) => file === node.file) });
  return { title: t('Deleted {0}', entry.id), effect: 'next-session' };
}

function shouldUnlink({ ask }: Session, library: Library, { id, title }: Entry): boolean {
  const users = library.usersOf(id).map((profile) => profile.title);
  if (users.length === 0) return false;
  const answer = ask({
    id: 'references',
    message: t('These profiles use "{0}", and will skip it once it is gone: {1}.', title, users.join(', ')),
    choices: [
      { answer: 'alone', label: t('Delete only the section') },
      { answer: 'unlink', label: t('Also remove it from them') },
    ],
    isNotice: true,
  });
  return answer === 'unlink';
}

export function switchPromptEntry(session: Session, { kind, id, on }: EntryTarget & { on: boolean }): Outcome {
  const library = writableLibrary(session);
  const entry = library.shelf(kind).require(id);
  if (!on && kind === 'profile' && entry.id === library.defaultId) {
    const message = t('"{0}" is the default profile. While it is off, sessions get none.', entry.title);
    confirm(session, 'default', message, t('Turn it off anyway'));
  }
  return switchEntry(session, library, entry, on);
}

function switchEntry({ draft }: Session, { host }: Library, { id, instance }: Entry, on: boolean): Outcome {
  if (instance.switchedOn !== on) {
    const { file, path } = overrideOf(draft, host, instance.row, 'disabled', true);
    draft.edit(file, (editor) => switchAt(editor, path, on, host.mount.environment.scope, false));
  }
  return { title: on ? t('Turned on {0}', id) : t('Turned off {0}', id), effect: 'next-session' };
}
