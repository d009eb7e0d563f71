import { dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { packageAround, patchFilesOf } from '../../model/code/packages';
import type { FileCheck, Severity } from '../rule';

export interface LoadFailure {
  readonly severity: Severity;
  /** A sentence on what DSH does. */
  readonly outcome: string;
  /** DSH skips the bundle that the file belongs to, so no consequence may raise `severity`. */
  readonly isSkipped: boolean;
}

/** What DSH does with a patch that is not a valid list of maps. In a bundle that no profile lists, it stays an error. */
export function getPatchLoadFailure({ home, file: { path } }: Pick<FileCheck, 'home' | 'file'>): LoadFailure {
  const fatal: LoadFailure = { severity: 'error', outcome: t('DSH will not start.'), isSkipped: false };
  const { release, overlays } = home.setup;
  const isUserPatch = path === home.patchPath || overlays.includes(path) || path === home.hostFor(path).patchPath;
  if (!release.features.skipsBrokenBundles || isUserPatch) return fatal;
  const outcome = t('DSH skips the whole bundle.');
  if (home.findBundleHost(path)) return { severity: 'warning', outcome, isSkipped: true };
  const checkout = packageAround(home.files, dirname(path));
  return checkout && patchFilesOf(checkout).includes(path) ? { severity: 'error', outcome, isSkipped: true } : fatal;
}
