import { join } from 'node:path';
import { t } from '@vscode/l10n';
import satisfies from 'semver/functions/satisfies';
import { own } from '../../base/collections';
import { ROLES } from '../../release/roles';
import { jsonOf, stringsOf, type Manifest } from '../code/packages';
import type { Setup } from './setup';

export interface Incompatibility {
  /** The manifest key whose range excludes the release: `dsh` under `engines`, or the name of a peer. */
  readonly key: string;
  readonly range: string;
  readonly message: string;
}

/** The version range for which DSH skips a package, unless the `compatibility.json` of `profile` exempts it. */
export function findIncompatibility(
  profile: { readonly setup: Setup; readonly directory: string },
  { name = '', version, engines, peerDependencies }: Manifest,
): Incompatibility | undefined {
  const { release, files } = profile.setup;
  const { peerGating, enginesGating } = release.features;
  if (!peerGating || release.layout.modules.includes(name)) return undefined;
  const ranges: [string, unknown][] =
    enginesGating && engines?.dsh !== undefined
      ? [['dsh', engines.dsh]]
      : Object.entries(peerDependencies ?? {}).filter(
          ([peer, range]) => `${peer}-`.startsWith(`${ROLES.launcher}-`) && !/^workspace:[\^~*]$/.test(range),
        );
  const isAdmitted = (range: unknown): boolean =>
    typeof range === 'string' && range.trim() !== '' && satisfies(release.version, range, { includePrerelease: true });
  const [key, range] = ranges.find(([, item]) => !isAdmitted(item)) ?? [];
  if (key === undefined) return undefined;
  const file = files.read(join(profile.directory, 'compatibility.json'));
  const spec = `${name}@${version}`;
  if (stringsOf(own(file && jsonOf(file), spec)).includes(release.version)) return undefined;
  const message = t(
    '{0} is made for DSH {1}, so {2} skips it. Update it, or allow it with "dsh plugin allow-version".',
    spec,
    String(range),
    release.version,
  );
  return { key, range: String(range), message };
}
