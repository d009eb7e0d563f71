import { t } from '@vscode/l10n';
import compare from 'semver/functions/compare';
import valid from 'semver/functions/valid';
import index from '../../../data/releases/index.json';
import { unique } from '../base/collections';
import { Refusal } from '../base/refusal';

/** The releases that have a snapshot, oldest first. */
export const KNOWN_RELEASES: readonly string[] = index.releases;
export const OLDEST_RELEASE = KNOWN_RELEASES[0] as string;
/** The newest release candidate, which npm tags `next`. It applies when there is neither an installation nor a target. */
export const DEFAULT_RELEASE = KNOWN_RELEASES.findLast((version) => version.includes('-rc.')) as string;

/** Normalizes `text`, as in `0.1.7` for `v0.1.7`. Returns undefined if it is not a semantic version. */
export function parseVersion(text: string): string | undefined {
  return valid(text) ?? undefined;
}

export const isOlder = (version: string, other: string): boolean => compare(version, other) < 0;

/** `0.2.2` for `0.2.2-rc.5`. */
export const getReleaseLine = (version: string): string => version.replace(/-.*/, '');

/** Resolves an exact version, or a line such as `0.4` or `0.2.2` to its newest release. `installedVersion` needs no snapshot. */
export function resolveTarget(text: string, installedVersion?: string): string | undefined {
  const requested = text.trim().replace(/^(dsh-)?v/, '');
  const candidates = unique([...KNOWN_RELEASES, installedVersion ?? []].flat()).toSorted(compare);
  if (candidates.includes(requested)) return requested;
  if (!/^\d+\.\d+(\.\d+)?$/.test(requested)) return undefined;
  return candidates.findLast((version) => `${getReleaseLine(version)}.`.startsWith(`${requested}.`));
}

export function describeUnknownTarget(text: string): string {
  return t(
    'There is no release data for DSH "{0}". Use an exact release such as {1}, or one of these lines: {2}.',
    text,
    DEFAULT_RELEASE,
    unique(KNOWN_RELEASES.map(getReleaseLine)).join(', '),
  );
}

export function requireTarget(text: string, installedVersion?: string): string {
  const version = resolveTarget(text, installedVersion);
  if (!version) throw new Refusal(describeUnknownTarget(text));
  return version;
}
