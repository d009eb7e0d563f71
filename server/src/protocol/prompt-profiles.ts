import { t } from '@vscode/l10n';
import type { SealedSection } from '../features/prompt-profiles/sealed';

// What the prompt profile editor takes from the server. Its page places and searches at once, with the server's own code.

export type * from '../features/prompt-profiles/overview';
export type { ProfilePreview } from '../features/prompt-profiles/preview';
export type { SealedDetails } from '../features/prompt-profiles/sealed';
export { AUDIENCES, describeScope, KINDS, SCOPES } from '../model/companions/prompt-profiles';
export type { Audience, Kind, Scope } from '../model/companions/prompt-profiles';
export { freshId, fullId } from '../model/prompt-profiles/ids';
export * from '../model/prompt-profiles/placement';
export { matching } from '../model/prompt-profiles/search';

export const describeToday = (today: SealedSection['today']): string =>
  ({
    same: t('Same as today'),
    changed: t('Changed since'),
    off: t('Turned off since'),
    gone: t('No longer exists'),
    unknown: t("Today's text is known only when DSH runs"),
  })[today];
