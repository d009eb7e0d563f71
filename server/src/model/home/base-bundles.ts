import type { Release } from '../../release/release';
import { ROLES } from '../../release/roles';
import { Composition, type Layer } from '../rows/composition';
import { flatten } from '../rows/row';

/** A bundle for the current profile may repeat one id by mistake. An app repeats several. */
const MIN_DUPLICATES_OF_APP = 2;

/**
 * The bundles that an uninstalled bundle is made to run on: `listed`, those of the profile in use, unless one of DSH's
 * templates fits its entries better. A terminal or ACP app, for example, brings rows that `web` has too.
 */
export function selectBaseBundles(
  listed: readonly string[],
  { layout, features }: Release,
  getLayers: (bundles: readonly string[]) => Layer[],
): readonly string[] {
  const countMismatches = (bundles: readonly string[]): { duplicates: number; deadEntries: number } => {
    const composition = new Composition(getLayers(bundles), features);
    const [own = [], others = []] = ['candidate', 'other'].map((side) =>
      flatten(composition.rows).filter(
        ({ node }) => (composition.layerOf(node.file)?.origin === 'candidate') === (side === 'candidate'),
      ),
    );
    const taken = new Set(others.map(({ id }) => id));
    // An app with a preset registry of its own declares its presets too. Any other bundle repeats their rows by mistake.
    const hasRoster = own.some(({ name }) => name === ROLES.declarationRoster);
    return {
      duplicates: own.filter(({ id, name }) => id && taken.has(id) && (hasRoster || name !== ROLES.declaration)).length,
      deadEntries: composition.applications.filter(
        ({ layer, outcome }) => layer.origin === 'candidate' && outcome === 'no-target',
      ).length,
    };
  };
  const current = countMismatches(listed);
  if (current.duplicates < MIN_DUPLICATES_OF_APP && current.deadEntries === 0) return listed;
  let best = { bundles: listed, cost: current.duplicates + current.deadEntries };
  for (const bundles of [[ROLES.baseBundle], ...Object.values(layout.profiles)]) {
    const { duplicates, deadEntries } = countMismatches(bundles);
    const isBetter = current.duplicates >= MIN_DUPLICATES_OF_APP || deadEntries < current.deadEntries;
    if (isBetter && duplicates + deadEntries < best.cost) best = { bundles, cost: duplicates + deadEntries };
  }
  return best.bundles;
}
