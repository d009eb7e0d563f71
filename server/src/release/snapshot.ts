import { own } from '../base/collections';
import type { Catalog, Plugin } from './catalog';

/** What the manifests and patches of a release show without running it. */
export interface Layout {
  /** `engines.node` of the `dsh` package. */
  readonly nodeRange?: string;
  /** Every specifier of the installation that a row can name. */
  readonly modules: readonly string[];
  /** The bundles of each profile that DSH creates on first use. */
  readonly profiles: Readonly<Record<string, readonly string[]>>;
  /** The ids of the host rows whose failure stops the start. Absent where any failure does. */
  readonly requiredRows?: readonly string[];
  /** Bundles that DSH drops from a profile without a message. */
  readonly retiredBundles: readonly string[];
  readonly presetIds: readonly string[];
}

/** The rows of a release, with a digest in place of its prose and code. They substitute for a missing installation. */
export interface Outlines {
  /** The patch entries of each built-in bundle. */
  readonly bundles: Readonly<Record<string, readonly unknown[]>>;
  /** The rows of each built-in preset, in releases that store presets as directories. */
  readonly presets: Readonly<Record<string, readonly unknown[]>>;
}

/** One file of `data/releases/`. */
export interface Snapshot {
  readonly layout: Layout;
  readonly outlines: Outlines;
  /** Set if the release was not run. `catalog` then holds only the plugins that differ from those of `base`. */
  readonly base?: string;
  readonly catalog: Catalog;
}

/** The catalog of a snapshot that has a `base`. */
export function mergeWithBase({ layout, catalog }: Snapshot, base: Catalog): Catalog {
  const plugins: Record<string, Plugin> = {};
  for (const name of layout.modules) {
    const plugin = own(catalog.plugins, name) ?? own(base.plugins, name);
    if (plugin) plugins[name] = plugin;
  }
  return { ...catalog, plugins, libraries: layout.modules.filter((name) => !own(plugins, name)) };
}

/** What was found by running an installation, or by importing one of a profile's packages. */
export interface Introspection {
  readonly catalog: Catalog;
  /** Absent for a profile's package. */
  readonly layout?: Layout;
  /** What could not be introspected, and why. */
  readonly notes: readonly string[];
}
