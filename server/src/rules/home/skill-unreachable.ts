import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import { derived, memoBy } from '../../base/memo';
import { isWithin, relativeUrlPath, upwardFrom } from '../../base/paths';
import { pathFromBase } from '../../edits/rebase';
import { loadsOwnSkills, wireSkills } from '../../edits/skill-wiring';
import { packageAround } from '../../model/code/packages';
import type { Home } from '../../model/home/home';
import { Host } from '../../model/home/host';
import type { Preset } from '../../model/home/preset';
import { ownSkillRoot, readSkill, SKILL_FILE, skillLocation, skillRoots, skillsIn } from '../../model/home/skills';
import { fileOf } from '../../model/rows/modules';
import { ROLES } from '../../release/roles';
import { get, itemsOf, type Node } from '../../yaml/nodes';
import { UNKNOWN } from '../../yaml/static-value';
import { changeTo, guess, pathFromUserHome } from '../fixes';
import type { FileCheck, Fix, Report, Rule } from '../rule';

export const skillUnreachable: Rule = {
  code: 'skill-unreachable',
  about:
    "A preset's own `skills/` folder is not a root by itself: it needs a `skill-filesystem` row with an absolute `customSkillDirs` entry, and a `tool-skill` row. A root is searched one level deep, and a name loads once.",
  start(instance, { home, preset, host, report }) {
    const { row } = instance;
    for (const node of row.name === ROLES.skillSource ? itemsOf(get(row.get('config'), 'customSkillDirs')) : []) {
      const path = instance.read(node);
      const misplaced = typeof path === 'string' && describeMisplacedRoot(node, path, home, host);
      if (misplaced) report(misplaced);
      if (typeof path !== 'string' || isAbsolute(path) || /^([a-z]:|\\\\)/i.test(path)) continue;
      const base = preset?.baseDirectory ?? host.directory;
      const isUrl = path.startsWith('file:');
      const target = isUrl ? fileOf(path, base) : join(preset?.directory ?? base, path);
      const mended = path.startsWith('~/')
        ? pathFromUserHome(path)
        : target && pathFromBase(`${relativeUrlPath(base, target)}/`);
      report({
        at: node,
        severity: 'warning',
        message: isUrl
          ? t('This is a URL, not a path, so its skills will silently be missing.')
          : t('This path resolves from wherever DSH was started, so its skills will silently be missing.'),
        fixes: [!!mended && { ...changeTo(node, mended), title: t('Make it absolute') }],
      });
    }
  },
  tree({ preset, mount, home, report }) {
    if (!preset || mount.isPartial || skillsIn(home.files, ownSkillRoot(preset)).length === 0) return;
    const [source] = mount.withName(ROLES.skillSource);
    const isUnclear = [source?.config.customSkillDirs]
      .flat()
      .some((path) => path === UNKNOWN || (typeof path === 'string' && !isAbsolute(path)));
    const hasTool = mount.visible('tool').some(({ name }) => name === 'skill');
    if ((hasTool && loadsOwnSkills(preset)) || isUnclear) return;
    const wire: Fix = { title: t("Load the preset's skills"), apply: (draft) => wireSkills(draft, preset) };
    const isOff = mount.instances.some(
      ({ row, enabled }) => enabled === false && (row.name === ROLES.skillSource || row.name === ROLES.skillTool),
    );
    report({
      at: source?.row.head ?? preset.head,
      severity: isOff || mount.openRows.length > 0 ? 'information' : 'warning',
      message: loadsOwnSkills(preset)
        ? t("The model cannot use this preset's skills without a {0} row.", 'tool-skill')
        : t('No row points to this preset\'s "skills" folder, so DSH does not load those skills.'),
      fixes: [isOff ? guess(wire) : wire],
    });
  },
  file(check) {
    if (check.role === 'skill') checkPlace(check);
  },
};

/** In a declaration `baseUrl` is the profile, although the directory that the author means lies beside the patch. */
function describeMisplacedRoot(node: Node, path: string, { files }: Home, host: Host): Report | undefined {
  if (
    node.kind !== 'expression' ||
    !node.code.includes('baseUrl') ||
    !isWithin(host.directory, path) ||
    files.kind(path)
  )
    return undefined;
  const patchDirectory = dirname(node.file.path);
  const bundle = packageAround(files, patchDirectory);
  const meant = [patchDirectory, bundle?.directory ?? []]
    .flat()
    .map((directory) => join(directory, relative(host.directory, path)))
    .find((candidate) => files.kind(candidate) === 'directory');
  if (!meant) return undefined;
  const { directory: dshHome } = host.setup;
  const isInBundle = bundle?.manifest.dsh?.bundle && bundle.manifest.name;
  const target = isInBundle
    ? join('node_modules', isInBundle, relative(bundle.directory, meant))
    : relative(host.directory, meant);
  const fix =
    (isInBundle || isWithin(dshHome, meant)) &&
    changeTo(node, pathFromBase(`${relativeUrlPath(host.directory, join(host.directory, target))}/`));
  return {
    at: node,
    severity: 'warning',
    message: t(
      '"baseUrl" is the directory of the profile, not of this file, so DSH does not find the skills in {0}.',
      meant,
    ),
    fixes: [!!fix && { ...fix, title: t('Point to {0}', basename(meant)) }],
  };
}

function ownerOf(home: Home, path: string): Preset | undefined {
  const folder = [...upwardFrom(dirname(path))].find((above) => dirname(above) === home.userRoot);
  return folder ? home.presetAt(folder) : home.declaredIn(home.host).find((preset) => isWithin(preset.directory, path));
}

/** A folder's skills by name, read once for all of them. */
const soundSkills = derived(({ files }: Home) =>
  memoBy((folder: string) =>
    Map.groupBy(
      skillsIn(files, folder).filter(({ defects }) => defects.length === 0),
      ({ name }) => name,
    ),
  ),
);

function checkPlace({ home, file, report }: FileCheck): void {
  const skill = readSkill(file);
  const location = skillLocation(file.path);
  const owner = ownerOf(home, file.path);
  const root = [home.skillRoot, ...(owner ? [ownSkillRoot(owner)] : [])].find((folder) => isWithin(folder, location));
  const isMisnamed = basename(file.path) !== SKILL_FILE && dirname(file.path) !== root;
  if (!root || isMisnamed || skill.defects.length > 0) return;
  const [twin] = soundSkills(home)(dirname(location)).get(skill.name) ?? [];
  if (twin && twin.file !== file) {
    const related = [{ at: twin.file.firstLine, message: t('The skill that loads') }];
    return report({
      at: get(file.yaml.root, 'name') ?? file.firstLine,
      severity: 'warning',
      message: t('Another skill in this folder is also named "{0}", so DSH drops this one.', skill.name),
      related,
    });
  }
  const isRoot = (folder: string): boolean =>
    folder === root || (!!owner && skillRoots(owner).some(({ path }) => path === folder));
  // A skill may carry others as samples.
  const isInsideSkill = [...upwardFrom(dirname(location))].some(
    (above) => isWithin(root, above) && home.files.kind(join(above, SKILL_FILE)),
  );
  if (location === root || isRoot(dirname(location)) || isInsideSkill || location.includes('.system')) return;
  const target = join(root, basename(location));
  const fix: Fix | false = !home.files.kind(target) && {
    title: t('Move it up to {0}', basename(root)),
    apply: (draft) => draft.move(location, target),
  };
  report({
    at: file.firstLine,
    severity: 'warning',
    message: t('DSH looks for skills only one folder deep, so it never finds this one.'),
    fixes: [fix],
  });
}
