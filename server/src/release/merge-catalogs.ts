import { mapValues, own } from '../base/collections';
import type { Catalog } from './catalog';

/** `catalog` as a substitute for a release that has no snapshot. No plugin in it can cause an error. */
export function toApproximate(catalog: Catalog): Catalog {
  return { ...catalog, plugins: mapValues(catalog.plugins, (plugin) => ({ ...plugin, approximate: true })) };
}

/** The catalog of an installation. `expected`, from a snapshot, supplies what introspection skipped or could not reach. */
export function mergeIntrospected(expected: Catalog, introspected: Catalog): Catalog {
  const plugins = mapValues(introspected.plugins, (plugin, name) => {
    const known = own(expected.plugins, name);
    if (!known) return plugin;
    const { registers, plane, open, example, approximate, clashesWithHost, constraints } = known;
    return {
      clashesWithHost,
      ...(!approximate && { constraints }),
      ...plugin,
      ...(plugin.open && { registers, plane, open, example }),
    };
  });
  const hasBooted = introspected.launcherServices.length > 0;
  // If most plugins are missing, the installation has a layout that cannot be read.
  const isUnreadable = Object.keys(plugins).length < Object.keys(expected.plugins).length / 2;
  const unreached = Object.entries(expected.plugins).filter(
    ([name]) => isUnreadable || introspected.failed?.includes(name),
  );
  return {
    ...(hasBooted ? introspected : expected),
    plugins: { ...Object.fromEntries(unreached), ...plugins },
    libraries: introspected.libraries,
  };
}
