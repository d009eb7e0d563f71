import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import type { Instance } from '../../model/rows/instance';
import { getPresentation } from '../../model/rows/tool-registry';
import { ROLES } from '../../release/roles';
import { UNKNOWN } from '../../yaml/static-value';
import { locate } from '../location';
import { fatalPatchErrors } from '../patch-errors';
import { displayName, errorsOf } from '../preset-summary';
import { fromRow } from './from-row';
import { promptText, sectionsOf } from './sections';
import { serviceBoxes } from './services';
import { skillsFor } from './skills';
import { subagentsOf } from './subagents';
import { toolsOf } from './tools';
import type { Preview, PreviewOptions } from './types';
import { sampleVariables } from './variables';

/** What a session with this preset would give the model, worked out without running anything. */
export function preview(home: Home, preset: Preset, options: PreviewOptions = {}): Preview {
  const { release, platform, catalog } = home.setup;
  const { mount } = preset;
  const variables = sampleVariables(home, mount, options.variables);
  const tools = toolsOf(preset);
  const sections = sectionsOf(preset, tools, variables);
  const errors = unique([...fatalPatchErrors(home, preset.host), ...errorsOf(home, preset)]);
  return {
    id: preset.id,
    name: displayName(preset),
    release: release.version,
    platform,
    variables,
    sections,
    text: promptText(sections),
    tools,
    presentation: getPresentation(mount),
    skills: skillsFor(preset),
    subagents: subagentsOf(mount, tools, variables),
    services: serviceBoxes(mount, catalog),
    unknown: [...mount.running, ...preset.host.mount.running].flatMap((instance) => {
      const reason = whatIsHidden(instance);
      return reason ? [{ ...fromRow(instance, mount), reason }] : [];
    }),
    errors: errors.map(({ message, at }) => ({ message, at: locate(at) })),
  };
}

function whatIsHidden({ row, config, isOpen, plugin }: Instance): string | undefined {
  if (row.name === ROLES.mcpClient) return t('Its tools are known only once the server runs.');
  if (config.toolName === UNKNOWN) return t('The name of its tool is known only when DSH runs.');
  // A row that DSH cannot start is among the errors.
  return isOpen && plugin ? t('Its code may add more than can be read from outside.') : undefined;
}
