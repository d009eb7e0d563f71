import { get, pairsOf, type Pair } from '../../yaml/nodes';
import type { Row } from '../rows/row';
import type { Home } from './home';

/** The entries of `settings.yaml` that win over a host row's config, whatever the patches say. */
export function settingsOverriding(home: Home, row: Row): Pair[] {
  const root = home.settings?.yaml.root;
  const sections = root
    ? Object.entries(home.setup.catalog.settings).filter(([, { plugin }]) => plugin === row.name)
    : [];
  return sections.flatMap(([namespace, { schema }]) =>
    pairsOf(get(root, namespace)).filter(({ name, value }) => value.value !== null && name in (schema.keys ?? {})),
  );
}
