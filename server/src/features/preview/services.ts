import { addTo } from '../../base/collections';
import type { Instance } from '../../model/rows/instance';
import { realmOf, type Mount } from '../../model/rows/mount';
import { starvationsIn } from '../../model/rows/starvation';
import type { Catalog } from '../../release/catalog';
import { pairsOf } from '../../yaml/nodes';
import { fromRow } from './from-row';
import type { ServiceBox, ServiceNeed } from './types';

/** The rows that run, nested as their realms are. */
export function serviceBoxes(mount: Mount, catalog: Catalog): ServiceBox[] {
  const unmet = new Map<Instance, string[]>();
  for (const { service, consumers } of starvationsIn(mount, catalog))
    for (const consumer of consumers) addTo(unmet, consumer, service);
  const inside = Map.groupBy(
    mount.instances.filter(({ enabled }) => enabled !== false),
    ({ parent }) => parent,
  );

  const need = (instance: Instance, service: string): ServiceNeed => {
    const [provider] = mount.providers(service, instance.row);
    if (provider) {
      const { isOnHost, at } = fromRow(provider, mount);
      return { service, from: isOnHost ? 'host' : 'preset', at };
    }
    if (unmet.get(instance)?.includes(service)) return { service, from: 'nowhere' };
    const isLaunchers = catalog.launcherServices.includes(service) && !realmOf(instance.row, service);
    return { service, from: isLaunchers ? 'host' : 'unknown' };
  };
  const boxOf = (instance: Instance): ServiceBox => ({
    ...fromRow(instance, mount),
    isolates: pairsOf(instance.row.get('isolate'))
      .filter(({ value }) => value.value)
      .map(({ name, value: { value } }) => ({ service: name, label: typeof value === 'string' ? value : undefined })),
    provides: instance.registers
      .filter(({ kind }) => kind === 'service')
      .map(({ name }) => ({ service: name, isIsolated: !!realmOf(instance.row, name) })),
    needs: instance.needs.map((service) => need(instance, service)),
    children: inside.get(instance)?.map(boxOf) ?? [],
  });
  return inside.get(undefined)?.map(boxOf) ?? [];
}
