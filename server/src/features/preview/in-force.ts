import type { Instance, Maybe } from '../../model/rows/instance';
import type { Mount, Registered } from '../../model/rows/mount';
import { findPresenter } from '../../model/rows/tool-registry';
import { type Catalog, SDK_SECTION } from '../../release/catalog';
import { selectRegistrations } from '../../release/registrations';
import { ROLES } from '../../release/roles';
import { UNKNOWN } from '../../yaml/static-value';

export interface InForce extends Registered {
  /** False where it hangs on a gate, a value or a branch that only running code could decide. */
  readonly isSure: boolean;
}

/** The host's registrations and the preset's. Where names are equal the preset's wins, if it is sure to be made. */
export function inForce(mount: Mount, catalog: Catalog, kind: 'tool' | 'section'): InForce[] {
  const byName = new Map<string, InForce[]>();
  const presenter = findPresenter(mount);
  // The host's registry adds nothing to a preset that has its own.
  const isReplaced = (by: Instance): boolean =>
    by !== presenter && by.registers.some((item) => item.kind === 'presentation');
  for (const item of [...hostCodeMode(mount, catalog), ...mount.visible(kind)]) {
    const isAwake = hasProvider(item.by, mount);
    if (item.kind !== kind || item.isHidden || isAwake === false || isReplaced(item.by)) continue;
    const isSure = !!isAwake && !!item.by.enabled && !item.conditional;
    byName.set(item.name, [...(isSure ? [] : (byName.get(item.name) ?? [])), { ...item, isSure }]);
  }
  // A tool is there if any row gives it, but which row gives a section decides its text.
  return [...byName.values()].flatMap((rivals) =>
    kind === 'tool' || rivals.length === 1 ? rivals.slice(0, 1) : rivals.map((item) => ({ ...item, isSure: false })),
  );
}

/** A subagent row adds its tool and its section only once its provider exists. */
export function hasProvider({ row, config }: Instance, mount: Mount): Maybe {
  if (row.name !== ROLES.subagentTool) return true;
  const providers = mount.visible('subagent-provider').filter(({ name }) => name === config.provider);
  if (providers.some(({ by, conditional }) => by.enabled && !conditional)) return true;
  return providers.length > 0 || config.provider === UNKNOWN || mount.isOpen ? undefined : false;
}

/** The host's `tools` row can put every preset in Code Mode, and then adds what a presentation row would. */
function hostCodeMode(mount: Mount, { plugins }: Catalog): Registered[] {
  const [by] = mount.host?.withName(ROLES.tools) ?? [];
  const { registers = [], samples = [] } = plugins[ROLES.toolPresentation] ?? {};
  if (typeof by?.config.mode !== 'string' || mount.visible('presentation').length > 0) return [];
  return selectRegistrations(registers, { mode: by.config.mode }).map((item) => ({
    ...item,
    by,
    text:
      item.name === SDK_SECTION
        ? undefined
        : samples.flatMap(({ sections }) => sections).find(({ name, text }) => name === item.name && text)?.text,
  }));
}
