import { derived, memoBy } from '../../base/memo';
import { ROLES } from '../../release/roles';
import type { Instance } from '../rows/instance';
import { realmOf } from '../rows/mount';
import type { Home } from './home';
import type { Host } from './host';

/** The host plugins that every session needs, although no row injects their services. */
const SESSION_PLUGINS: readonly string[] = [
  ROLES.agentLoop,
  ROLES.declarationRoster,
  ROLES.directoryRoster,
  ROLES.defaultModel,
];

const getFinder = derived((home: Home) =>
  memoBy((host: Host): ReadonlySet<Instance> => {
    const { mount } = host;
    const { requiredRows = [] } = home.setup.release.layout;
    const provider = mount.withName(ROLES.defaultModel)[0]?.config.provider;
    const presets = home.listRegisteredPresets(host).filter(({ id, isDshOwn }) => !isDshOwn || id === home.defaultId);
    const essential = new Set([
      ...mount.instances.filter(
        ({ row, registers, enabled }) =>
          (enabled !== false && requiredRows.includes(row.id ?? '')) ||
          SESSION_PLUGINS.includes(row.name ?? '') ||
          registers.some(({ kind, name }) => kind === 'model-provider' && name === provider),
      ),
      ...presets.flatMap((preset) =>
        preset.mount.running.flatMap(({ needs, row }) =>
          needs.flatMap((service) => (realmOf(row, service) ? [] : mount.offering(service))),
        ),
      ),
    ]);
    for (const { needs, parent } of essential) {
      if (parent) essential.add(parent);
      for (const service of needs) for (const other of mount.offering(service)) essential.add(other);
    }
    return essential;
  }),
);

/** Whether a failure of the host row `instance` stops DSH, or the sessions of its default preset or of the user's. */
export function isEssential(home: Home, host: Host, instance: Instance): boolean {
  const { requiredRows } = home.setup.release.layout;
  return !requiredRows || getFinder(home)(host).has(instance);
}
