import { hiddenTools } from '../../model/companions/index';
import type { Preset } from '../../model/home/preset';
import { getPresentation, isToolAllowed } from '../../model/rows/tool-registry';
import { RUN_CODE } from '../../release/catalog';
import { fromRow } from './from-row';
import { inForce, type InForce } from './in-force';
import { sampledTool } from './samples';
import type { PreviewTool } from './types';

/** The tools that a session has, whether or not an allow list hides them from the model. */
export function listRegisteredTools({ mount, host }: Preset): InForce[] {
  const hidden = hiddenTools(mount);
  return inForce(mount, host.setup.catalog, 'tool').filter(({ name }) => !hidden.includes(name));
}

/** The tools that the model can call, directly or in Code Mode. */
export function toolsOf(preset: Preset): PreviewTool[] {
  const { mount } = preset;
  const presentation = getPresentation(mount);
  return listRegisteredTools(preset).flatMap(({ name, by, isSure }) => {
    const isAllowed = isToolAllowed(mount, name);
    if (isAllowed === false) return [];
    const { schema, isExact } = sampledTool(by, name) ?? {};
    return {
      ...fromRow(by, mount),
      name,
      description: isExact ? schema?.description : undefined,
      size: schema ? JSON.stringify(schema).length : null,
      isSure: isSure && !!isAllowed,
      isDirect: presentation !== 'code' || name === RUN_CODE,
    };
  });
}
