import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { preview } from '../features/preview/preview';
import type { PreviewOptions } from '../features/preview/types';
import { overview } from '../features/prompt-profiles/overview';
import { withPromptProfile } from '../features/prompt-profiles/preview';
import { sealedDetails, sealedSessions } from '../features/prompt-profiles/sealed';
import type { Audience } from '../model/companions/prompt-profiles';
import { libraryOf, writtenBody } from '../model/prompt-profiles/library';
import type { Workspace } from './workspace';

export const PROMPT_PROFILE_QUERIES = {
  promptProfiles: ({ home, files }: Workspace) => overview(home(), files.hasUnsavedText(home().host.patchPath)),

  promptSectionBody({ home }: Workspace, { section }: { section: string }) {
    const body = writtenBody(libraryOf(home().host).sections.require(section));
    if (body === undefined) throw new Refusal(t('A script gives this text when DSH starts.'));
    return body;
  },

  promptProfilePreview(
    { home }: Workspace,
    {
      preset: key,
      profile,
      as,
      variables,
    }: Pick<PreviewOptions, 'variables'> & { preset: string; profile: string; as: Audience },
  ) {
    const preset = home().require(key);
    return withPromptProfile(preview(home(), preset, { variables }), preset, profile, as);
  },

  /** Without their text, of which there can be a great deal. */
  sealedSessions: ({ home }: Workspace) =>
    sealedSessions(home().host).map(({ id, sections }) => ({
      id,
      sections: sections.length,
      outdated: sections.filter(({ today }) => today !== 'same' && today !== 'unknown').length,
    })),

  sealedSession({ home }: Workspace, { session }: { session: string }) {
    const found = sealedSessions(home().host).find(({ id }) => id === session);
    return found && sealedDetails(home().host, found);
  },
};
