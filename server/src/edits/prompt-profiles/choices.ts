import { isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { sentences } from '../../base/sentences';
import { PROMPT_PROFILES } from '../../model/companions/prompt-profiles';
import type { Library } from '../../model/prompt-profiles/library';
import { isWorkspaceId, workspaceAt, workspacesOf } from '../../model/prompt-profiles/workspaces';
import type { Draft } from '../draft';
import type { Outcome, Session } from '../operations/operation';
import { overrideConfig, type ConfigEdit } from '../override-config';
import { installAdvice, writableLibrary } from './writable';

const CHOICES = 'lastByWorkspace';

/** An empty `id` is no profile. */
export function setDefaultPromptProfile(session: Session, { id: name }: { id: string }): Outcome {
  const library = writableLibrary(session);
  const id = liveId(library, name);
  editMain(session.draft, library, (editor, config) => editor.set([...config, 'default'], id));
  return {
    title: id ? t('Made {0} the default prompt profile', id) : t('Cleared the default prompt profile'),
    effect: 'next-session',
  };
}

/** `workspace` is an id or an absolute path. An empty `id` is no profile; null takes the choice back, so the default applies. */
export function choosePromptProfile(
  session: Session,
  { workspace, id: name }: { workspace: string; id: string | null },
): Outcome {
  const library = writableLibrary(session);
  const { host, choices, profiles } = library;
  const id = name === null ? undefined : liveId(library, name);
  const workspaces = workspacesOf(host);
  const known = workspaceAt(host, workspaces ?? [], workspace);
  if (!known && id !== undefined) checkKey(library, workspace, !!workspaces);
  const key = known?.id ?? workspace;

  const isOutranked = (other: string): boolean => !!known && workspaceAt(host, [known], other) === known;
  const isDead = (other: string, chosen: string): boolean =>
    (chosen !== '' && !profiles.get(chosen)) ||
    (!!workspaces && isWorkspaceId(other) && !workspaces.some((item) => item.id === other));
  const stale = [...choices].filter(([other, chosen]) =>
    other === key ? id === undefined : isOutranked(other) || (id !== undefined && isDead(other, chosen)),
  );
  editMain(session.draft, library, (editor, config) => {
    if (id !== undefined) editor.set([...config, CHOICES, key], id);
    for (const [other] of stale) editor.remove([...config, CHOICES, other]);
  });
  const place = known?.path ?? workspace;
  return {
    title:
      id === undefined
        ? t('Let {0} follow the default prompt profile', place)
        : t('Chose {0} for {1}', id || t('no prompt profile'), place),
    effect: 'next-session',
  };
}

/** Refuses a key that would have no effect, or might have none. */
function checkKey({ choices }: Library, key: string, areWorkspacesKnown: boolean): void {
  if (isWorkspaceId(key) && (!areWorkspacesKnown || choices.has(key))) return;
  if (!isAbsolute(key) && !choices.has(key))
    throw new Refusal(t('"{0}" is neither the id of one of DSH\'s workspaces nor an absolute path.', key));
  if (!areWorkspacesKnown && [...choices.keys()].some(isWorkspaceId)) {
    throw new Refusal(
      t(
        "DSH's list of workspaces cannot be read, so a choice by id might outrank {0}. Name the workspace by its id.",
        key,
      ),
    );
  }
}

/** Takes a profile that is going away out of `default` and `lastByWorkspace`. */
export function forgetProfile(draft: Draft, library: Library, id: string): void {
  const keys = [...library.choices].filter(([, chosen]) => chosen === id).map(([key]) => key);
  if (library.defaultId !== id && keys.length === 0) return;
  editMain(draft, library, (editor, config) => {
    if (library.defaultId === id) editor.set([...config, 'default'], '');
    for (const key of keys) editor.remove([...config, CHOICES, key]);
  });
}

function liveId({ profiles }: Library, name: string): string {
  if (name === '') return '';
  const { id, title } = profiles.require(name);
  if (!profiles.live(id)) throw new Refusal(t('"{0}" does not run, so sessions would not get it.', title));
  return id;
}

function editMain(draft: Draft, library: Library, edit: ConfigEdit): void {
  if (!library.main)
    throw new Refusal(sentences(t('The host has no row for {0}.', PROMPT_PROFILES), installAdvice(library)));
  overrideConfig(draft, library.host, library.main, edit);
}
