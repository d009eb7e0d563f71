import { dsh, servicesOf, type Catalog, type Plugin } from './catalog';

export interface Offer {
  readonly name: string;
  readonly plugin: Plugin;
  /** Made for this side of DSH, rather than merely possible there. */
  readonly isUsual: boolean;
}

const INTERNAL =
  /^@deepseek-ai\/(dsh-(client|host|headless|invariants)|schemastery|cordis-plugin-(group|include|loader))/;

/** The plugins worth offering for a row of a preset, or of the host. */
export function offeredPlugins({ plugins }: Catalog, inPreset: boolean): Offer[] {
  // `dsh-fs` is only the interface that `dsh-fs-local` implements.
  const isAbstract = (name: string, plugin: Plugin): boolean =>
    !plugin.plane && !plugin.config && servicesOf(plugin).length > 0 && name.startsWith(dsh(''));
  return Object.entries(plugins)
    .filter(
      ([name, plugin]) =>
        !INTERNAL.test(name) &&
        !(inPreset && plugin.isCompanion) &&
        !isAbstract(name, plugin) &&
        !(inPreset && plugin.plane === 'host'),
    )
    .map(([name, plugin]) => {
      const isFreeStanding = !plugin.plane && !(name.startsWith(dsh('')) && servicesOf(plugin).length > 0);
      return { name, plugin, isUsual: isFreeStanding || (inPreset && plugin.plane === 'preset') };
    });
}
