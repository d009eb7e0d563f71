import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { at } from '../../edits/draft';
import { SCOPES } from '../../model/companions/prompt-profiles';
import { libraryOf, type Library, type Reference } from '../../model/prompt-profiles/library';
import { skipForAll, type Skip } from '../../model/prompt-profiles/skips';
import { get, type Node } from '../../yaml/nodes';
import { changeTo, didYouMean, guess, say } from '../fixes';
import type { Report, Rule } from '../rule';

export const promptSectionSkipped: Rule = {
  code: 'prompt-section-skipped',
  about:
    "A prompt profile names a section that does not exist, is turned off or is empty, or gives it an unknown scope. The plugin leaves that section out without a word. References match a section's `config.id` exactly.",
  tree({ host, preset, report }) {
    if (preset) return;
    const library = libraryOf(host);
    for (const { references, state } of library.profiles.all) {
      for (const reference of state === 'off' ? [] : references) {
        const skip = skipForAll(library, reference);
        if (skip) report(describe(library, reference, skip));
      }
    }
  },
};

function describe({ sections, host }: Library, { id, scope, node }: Reference, { reason, message }: Skip): Report {
  const isScope = reason === 'unknown-scope';
  const value: Node = get(node, isScope ? 'scope' : 'id') ?? node;
  const section = sections.get(id);
  const meant = isScope
    ? closest(scope, Object.keys(SCOPES))
    : section
      ? undefined
      : (sections.find(id)?.id ?? closest(id, sections.ids));
  // The sections of a bundle that cannot be read may well be there.
  const isUnsure = !isScope && !section && (host.mount.isPartial || !!host.candidate);
  const remove = guess({ title: t('Remove it from the profile'), apply: (draft) => draft.remove(at(node)) });
  return {
    at: value,
    severity: isUnsure ? 'information' : 'warning',
    isFinal: true,
    message: say(message, t('Sessions will not get it.'), didYouMean(meant)),
    related: section && !isScope ? [{ at: section.instance.row.head, message: t('The section') }] : undefined,
    fixes: [!!meant && value !== node && changeTo(value, meant), !isScope && remove],
  };
}
