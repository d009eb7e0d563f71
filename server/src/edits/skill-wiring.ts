import { relativeUrlPath } from '../base/paths';
import type { Preset } from '../model/home/preset';
import { ownSkillRoot, skillRoots } from '../model/home/skills';
import { ROLES } from '../release/roles';
import type { JsExpression } from '../yaml/dialect';
import { at, type Draft } from './draft';
import { freshId, usualId } from './isolate';
import { pathFromBase } from './rebase';
import { switchRow } from './switch-row';
import { rowListOf } from './writable';

function ownSkillsPath(preset: Preset): JsExpression {
  return pathFromBase(`${relativeUrlPath(preset.baseDirectory, ownSkillRoot(preset))}/`);
}

export function loadsOwnSkills(preset: Preset): boolean {
  return skillRoots(preset).some(({ path }) => path === ownSkillRoot(preset));
}

/** Adds whatever the preset lacks for the model to see the skills in its own folder. */
export function wireSkills(draft: Draft, preset: Preset): void {
  const { mount } = preset;
  const list = rowListOf(preset);
  for (const name of [ROLES.skillSource, ROLES.skillTool]) {
    const needsPath = name === ROLES.skillSource && !loadsOwnSkills(preset);
    const config = needsPath ? { customSkillDirs: [ownSkillsPath(preset)] } : undefined;
    const existing =
      mount.withName(name)[0] ??
      mount.instances.find(({ row, parent }) => row.name === name && parent?.enabled !== false);
    if (!existing) {
      draft.insert(at(list), [{ id: freshId(usualId(name), mount), name, config }]);
      continue;
    }
    const listed = [existing.config.customSkillDirs]
      .flat()
      .some((path) => typeof path === 'string' && path.replace(/[\\/]$/, '') === ownSkillRoot(preset));
    if (config && !listed) draft.insert(at(existing.row.node, 'config', 'customSkillDirs'), config.customSkillDirs);
    if (existing.enabled === false) switchRow(draft, existing, true, mount.environment.scope);
  }
}
