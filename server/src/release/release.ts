import { own } from '../base/collections';
import { getFeatures, type Features } from './features';
import { listMigrations, type Migration } from './migrations';
import type { Layout, Outlines } from './snapshot';
import { KNOWN_RELEASES } from './versions';

export interface Release {
  readonly version: string;
  readonly features: Features;
  /** Every migration up to this release. */
  readonly migrations: readonly Migration[];
  readonly layout: Layout;
  readonly outlines: Outlines;
  /** Set while this release has neither a snapshot nor an introspection, to the release whose facts are used. */
  readonly approximatedBy?: string;
  /** `features.declaredPresets`, unless the installation shows otherwise. */
  readonly declaresPresets: boolean;
  /** The ids of the built-in presets. */
  readonly shippedIds: readonly string[];
}

export function createRelease(
  version: string,
  facts: Pick<Release, 'layout' | 'outlines' | 'approximatedBy'>,
  declaresPresets?: boolean,
): Release {
  const features = getFeatures(version);
  return {
    version,
    features,
    migrations: listMigrations(version),
    ...facts,
    declaresPresets: declaresPresets ?? features.declaredPresets,
    shippedIds: facts.layout.presetIds,
  };
}

/** The last release that reads preset directories and `settings.yaml`. */
export const getLastDirectoryRelease = (): string =>
  KNOWN_RELEASES.findLast((version) => !getFeatures(version).declaredPresets) as string;

/** The bundles of a profile that DSH creates on first use. DSH Desktop creates `desktop` like `web`. */
export const getProfileTemplate = ({ layout }: Release, profile: string): readonly string[] | undefined =>
  own(layout.profiles, profile === 'desktop' ? 'web' : profile);
