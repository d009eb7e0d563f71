import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { unique } from '../../base/collections';
import { skillLocation, skillsOf } from '../../model/home/skills';
import type { Instance } from '../../model/rows/instance';
import { ROLES } from '../../release/roles';
import type { Role } from '../../schema/schema';
import type { Node } from '../../yaml/nodes';
import { changeTo, didYouMean, say } from '../fixes';
import type { Rule, Severity, TreeCheck } from '../rule';

const REGISTERED_ROLES = ['model-provider', 'search-provider', 'fetch-provider', 'permission-preset'] as const;

export const unknownReference: Rule = {
  code: 'unknown-reference',
  about:
    "A value names something that does not exist: a subagent's preset, a model, search or fetch provider, a permission preset, or a skill to exclude. Skills go by the `name` in their front matter.",
  start(instance, check) {
    if (instance.enabled === false) return;
    for (const role of REGISTERED_ROLES)
      for (const [node, name] of listNames(instance, role)) checkRegistered(role, node, name, check);
    if (instance.row.name === ROLES.subagentTool)
      for (const [node, name] of listNames(instance, 'preset')) checkPreset(node, name, check);
    for (const [node, name] of listNames(instance, 'skill')) checkSkill(node, name, check);
  },
};

function listNames(instance: Instance, role: Role): [Node, string][] {
  return instance.valuesOf(role).flatMap((node) => {
    const name = instance.read(node);
    return typeof name === 'string' && name ? [[node, name]] : [];
  });
}

function checkRegistered(
  role: (typeof REGISTERED_ROLES)[number],
  node: Node,
  name: string,
  { home, host, mount, report, failure }: TreeCheck,
): void {
  const known = unique(mount.visible(role).map((item) => item.name));
  if (known.includes(name)) return;
  const descriptions: Record<typeof role, [Severity, string]> = {
    'model-provider': ['error', t('No row registers the model provider "{0}", so no request is sent.', name)],
    'search-provider': ['warning', t('No row registers the search provider "{0}", so web search fails.', name)],
    'fetch-provider': ['warning', t('No row registers the fetch provider "{0}", so fetching fails.', name)],
    'permission-preset': ['error', say(t('"presets" has no entry "{0}".', name), failure)],
  };
  const [severity, problem] = descriptions[role];
  const meant = closest(name, known);
  // Providers also come from `settings.yaml`, and from bundles that are installed beside a candidate.
  const mayExist = role !== 'permission-preset' && (mount.isOpen || !!host.candidate || !!home.settings);
  report({
    at: node,
    severity: mayExist ? (meant ? 'warning' : 'information') : severity,
    message: say(problem, didYouMean(meant) || t('There are: {0}.', known.join(', '))),
    fixes: [!!meant && changeTo(node, meant)],
  });
}

function checkPreset(node: Node, name: string, { home, host, report }: TreeCheck): void {
  const ids = home.listRegisteredPresets(host).map(({ id }) => id);
  if (ids.includes(home.resolveAlias(name))) return;
  const meant = closest(name, ids) ?? ids.find((id) => `preset-${id}` === name);
  report({
    at: node,
    // Another bundle may be installed beside a candidate.
    severity: (host.mount.mayRegisterAnything || host.candidate) && !meant ? 'information' : 'warning',
    message: say(t('There is no preset "{0}", so a call that selects it will fail.', name), didYouMean(meant)),
    fixes: [!!meant && changeTo(node, meant)],
  });
}

/** A name that resembles no skill may be that of a project's skill, so it is not reported. */
function checkSkill(node: Node, name: string, { preset, mount, report }: TreeCheck): void {
  const skills = preset ? skillsOf(preset) : [];
  const known = [...skills, ...mount.visible('skill')].map((skill) => skill.name);
  if (known.includes(name)) return;
  const meant =
    skills.find(({ file }) => basename(skillLocation(file.path), '.md') === name)?.name ?? closest(name, known);
  if (!meant) return;
  const message = say(t('No skill has the name "{0}", so this excludes nothing.', name), didYouMean(meant));
  report({ at: node, severity: 'warning', message, fixes: [changeTo(node, meant)] });
}
