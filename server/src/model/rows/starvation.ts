import { type Catalog } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import type { Instance } from './instance';
import { realmOf, type Mount, type Realm } from './mount';

/** Rows that will wait for ever for one service in one realm. */
export interface Starvation {
  readonly service: string;
  readonly realm: Realm | undefined;
  readonly consumers: Instance[];
}

export const provides = ({ registers }: Pick<Instance, 'registers'>, service: string): boolean =>
  registers.some(({ kind, name }) => kind === 'service' && name === service);

/** Leaves out what a row that we cannot see into might provide. */
export function starvationsIn(mount: Mount, catalog: Catalog): Starvation[] {
  const byRealm = new Map<Realm['key'] | undefined, Map<string, Starvation>>();
  for (const consumer of mount.instances) {
    for (const service of consumer.starts === false || mount.displaced.has(consumer) ? [] : consumer.needs) {
      if (mount.providers(service, consumer.row).length > 0) continue;
      const realm = realmOf(consumer.row, service);
      if ((!realm && catalog.launcherServices.includes(service)) || mayBeProvided(service, realm, mount, catalog))
        continue;
      const inRealm = byRealm.get(realm?.key) ?? new Map<string, Starvation>();
      const same = inRealm.get(service);
      if (same) same.consumers.push(consumer);
      else byRealm.set(realm?.key, inRealm.set(service, { service, realm, consumers: [consumer] }));
    }
  }
  return [...byRealm.values()].flatMap((inRealm) => [...inRealm.values()]);
}

export function pluginsProviding(service: string, catalog: Catalog): string[] {
  const matches = Object.entries(catalog.plugins).filter(([, plugin]) => provides(plugin, service));
  // Of several, the one that DSH's own files use.
  return matches.toSorted(([, a], [, b]) => Number(!a.plane) - Number(!b.plane)).map(([name]) => name);
}

function mayBeProvided(service: string, realm: Realm | undefined, mount: Mount, catalog: Catalog): boolean {
  if (mount.isPartial || (!realm && mount.host?.isPartial)) return true;
  const isMystery = (instance: Instance): boolean =>
    (!instance.plugin || instance.isOpaque) &&
    !instance.needs.includes(service) &&
    realmOf(instance.row, service)?.key === realm?.key;
  if (realm) return mount.openRows.some(isMystery);
  const host = mount.host ?? mount;
  const planes = pluginsProviding(service, catalog).map((name) => catalog.plugins[name]?.plane);
  // A stranger on the host hardly provides a service that DSH's own presets keep to themselves.
  if (planes.includes('preset') && !planes.includes('host')) return false;
  // The snapshot of an older release may lack a service, but a provider that is switched off is certain.
  const isApproximate = !!catalog.plugins[ROLES.tools]?.approximate && host.offering(service).length === 0;
  return isApproximate || host.openRows.some(isMystery);
}
