import { RUN_CODE } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { UNKNOWN } from '../../yaml/static-value';
import type { Instance } from './instance';
import type { Mount } from './mount';

/** The row that decides how the model is offered its tools: the preset's, or else the host's. */
export function findPresenter(mount: Mount): Instance | undefined {
  return mount.visible('presentation').at(-1)?.by ?? (mount.host ?? mount).withName(ROLES.tools)[0];
}

export type Presentation = 'native' | 'code' | 'both';

export function getPresentation(mount: Mount): Presentation {
  const { config, registers = [] } = findPresenter(mount) ?? {};
  if (config?.mode === 'both') return 'both';
  const isCodeMode =
    config?.mode === 'code' || config?.mode === 'ptc' || registers.some(({ name }) => name === RUN_CODE);
  return isCodeMode ? 'code' : 'native';
}

/** Whether the native registry's `allow` list lets the model see `tool`. Undefined if `!!js` decides. */
export function isToolAllowed(mount: Mount, tool: string): boolean | undefined {
  const presenter = findPresenter(mount);
  const allow =
    presenter?.row.name === ROLES.nativeRegistry && presenter.plugin?.config?.keys?.allow && presenter.config.allow;
  if (!Array.isArray(allow)) return allow === UNKNOWN ? undefined : true;
  return allow.includes(tool) || (allow.includes(UNKNOWN) ? undefined : false);
}
