import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { PROMPT_PROFILES, type Kind } from '../../model/companions/prompt-profiles';
import { fullId } from '../../model/prompt-profiles/ids';
import { libraryOf, type Library, type Profile } from '../../model/prompt-profiles/library';
import { writablePatch } from '../operations/editable';
import type { Session } from '../operations/operation';

/** The library of the profile in use, whose patch must be readable before it is changed. */
export function writableLibrary(session: Session): Library {
  writablePatch(session, session.home.host);
  return libraryOf(session.home.host);
}

export const installAdvice = ({ host }: Library): string =>
  t('Add it with: {0}', `dsh plugin --profile ${host.profile} add ${PROMPT_PROFILES}`);

/** The full id for one that the user typed, if the plugin would take it and nothing has it yet. */
export function newId(library: Library, kind: Kind, typed: string): string {
  const id = fullId(kind, typed);
  if (!/^[a-z0-9][a-z0-9-]*$/.test(id.slice(fullId(kind, '').length)))
    throw new Refusal(t('"{0}" cannot be used: an id is lower-case letters, digits and hyphens.', typed));
  const composition = library.host.composition();
  // An entry that names no row yet would take hold of the new one.
  const isNamed =
    composition.byId.has(id) ||
    composition.applications.some(({ entry }) => (entry.value as { id?: unknown }).id === id);
  if (isNamed || library.shelf(kind).get(id)) throw new Refusal(t('The id "{0}" is taken.', id));
  return id;
}

/** The plugin's editor does not save a profile that names a missing section, and neither do we. */
export function checkResolved({ sections }: Library, { references, title }: Profile): void {
  const missing = references.find(({ id }) => !sections.get(id));
  if (missing) {
    throw new Refusal(
      t('"{0}" names the section "{1}", which does not exist. Remove it from the profile first.', title, missing.id),
    );
  }
}
