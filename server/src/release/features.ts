import featureRanges from '../../../data/features.json';
import { isOlder } from './versions';

/** Behaviour of DSH that neither its manifests nor its plugins' schemas show. `data/features.json` dates each. */
export interface Features {
  /** Sections of equal order sort by name instead of by registration order. */
  readonly sectionTiesByName: boolean;
  /** A `./file` under `insert` resolves beside its patch instead of in the profile. */
  readonly insertedPathsBesidePatch: boolean;
  /** An MCP `serverName` is unique in its preset instead of in the process. */
  readonly scopedMcpServerNames: boolean;
  /** Every turn fails if the nearest manifest of a local plugin has a name and no version. */
  readonly localPluginManifest: boolean;
  /** The last of several sibling rows with one id replaces the others instead of failing. */
  readonly lastSiblingWins: boolean;
  /** The launcher provides the `profileContext` service. */
  readonly profileContext: boolean;
  /** Presets are rows in a patch instead of directories, and `settings.yaml` is retired. */
  readonly declaredPresets: boolean;
  /** `dsh.bundle.patch` may be a list. */
  readonly patchLists: boolean;
  /** A missing or broken bundle is skipped instead of stopping the start. */
  readonly skipsBrokenBundles: boolean;
  /** A package is skipped if a peer range on a DSH package excludes the release. */
  readonly peerGating: boolean;
  /** `engines.dsh`, if present, replaces the peer ranges. */
  readonly enginesGating: boolean;
  /** A bundle is skipped on platforms that `dsh.bundle.platforms` omits. */
  readonly bundlePlatforms: boolean;
  /** An MCP row without `transport` fails instead of staying without tools. */
  readonly mcpTransportRequired: boolean;
  /** Patches are parsed by the `yaml` package instead of js-yaml. */
  readonly coreYamlParser: boolean;
  /** A row whose keys have the wrong type is dropped. */
  readonly strictEntries: boolean;
  /** After a group's `config` is replaced, entries reach its new rows instead of its old ones. */
  readonly reindexedGroups: boolean;
  /** `!!js` can call `dshPath`. */
  readonly dshPath: boolean;
  /** The later of two sections with one name wins instead of failing. */
  readonly sectionOverrides: boolean;
  /** The text of each section is trimmed. */
  readonly trimmedSections: boolean;
  /** `ctx[Context.root]` replaces `ctx.root`. */
  readonly symbolicContextRoot: boolean;
  /** `cordis`, `schemastery` and `@cordisjs/*` resolve to DSH's copies. */
  readonly cordisAliases: boolean;
  /** A preset can be hidden or legacy, and the default skips such presets. */
  readonly presetAvailability: boolean;
}

const RANGES: Readonly<Record<keyof Features, { since: string; until?: string }>> = featureRanges;

export function getFeatures(version: string): Features {
  const entries = Object.entries(RANGES).map(([name, { since, until }]) => [
    name,
    !isOlder(version, since) && (until === undefined || isOlder(version, until)),
  ]);
  return Object.fromEntries(entries) as Features;
}

/** The first release that has `feature`. */
export const getFeatureVersion = (feature: keyof Features): string => RANGES[feature].since;
