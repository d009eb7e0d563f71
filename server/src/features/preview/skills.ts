import { hiddenTools } from '../../model/companions/index';
import type { Preset } from '../../model/home/preset';
import { skillsOf } from '../../model/home/skills';
import { isToolAllowed } from '../../model/rows/tool-registry';
import { maskText } from '../../model/secrets';
import { ROLES } from '../../release/roles';
import { locate } from '../location';
import type { PreviewSkill } from './types';

/** The skills that a session has. The model is told of them only if a row gives it the `skill` tool. */
export function skillsFor(preset: Preset): PreviewSkill[] {
  const { mount } = preset;
  const [tool] = [mount, mount.host].flatMap((tree) => tree?.withName(ROLES.skillTool) ?? []);
  const hasTool = !!tool && !hiddenTools(mount).includes('skill') && isToolAllowed(mount, 'skill') !== false;
  const excluded = tool?.valuesOf('skill').map((node) => tool.read(node)) ?? [];
  const isOffered = (name: string): boolean => hasTool && !excluded.includes(name);
  const builtIn = mount
    .visible('skill')
    .map(({ name, by }) => ({ name, isForModel: isOffered(name), source: by.row.label, at: locate(by.row.head) }));
  const fromFiles = skillsOf(preset)
    .filter(({ status }) => status === 'loaded')
    .map(({ name, description, modelInvocable, root, file }) => ({
      name,
      description: description && maskText(description),
      isForModel: isOffered(name) && modelInvocable,
      source: root.path,
      at: locate(file.firstLine),
    }));
  const byName = new Map<string, PreviewSkill>([...builtIn, ...fromFiles].map((skill) => [skill.name, skill]));
  return [...byName.values()].toSorted((a, b) => a.name.localeCompare(b.name));
}
