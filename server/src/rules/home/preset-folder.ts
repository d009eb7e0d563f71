import { basename, dirname, join, relative, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { isWithin } from '../../base/paths';
import { slugOf } from '../../base/slug';
import type { DirectoryEntry } from '../../model/files';
import { MISNAMED_ROOTS } from '../../model/home/authored-files';
import { roleOf } from '../../model/home/file-roles';
import { USER_ROOT, type Home } from '../../model/home/home';
import { COMPOSITION_FILE } from '../../model/home/preset';
import { PRESET_ID } from '../../schema/formats';
import { say } from '../fixes';
import type { Fix, Rule } from '../rule';
import { nameMeant } from './stray-file';

export const presetFolder: Rule = {
  code: 'preset-folder',
  about:
    'DSH silently skips a preset folder whose name is not lower-case letters, digits and hyphens, that is a link, that is nested too deep, or that has the id of a shipped preset. It lists a folder without `agent.cordis.yml` as broken.',
  file({ home, file, role, report }) {
    const folder = dirname(file.path);
    if (home.setup.release.declaresPresets || !(isWithin(home.userRoot, folder) || isInMisnamedRoot(home, folder)))
      return;
    if (role === 'metadata' && lacksRows(home, folder)) {
      const message = say(t('This preset folder has no {0}.', COMPOSITION_FILE), t('DSH lists the preset as broken.'));
      return report({ at: file.firstLine, severity: 'error', message });
    }
    const found = role === 'composition' && diagnose(home, folder);
    if (found)
      report({
        at: file.firstLine,
        severity: found.outer ? 'error' : 'warning',
        message: say(
          found.problem,
          found.outer
            ? t('DSH lists "{0}" as a broken preset instead.', found.outer)
            : t('DSH will not list this preset.'),
        ),
        fixes: [found.fix],
      });
  },
};

function isInMisnamedRoot(home: Home, folder: string): boolean {
  const root = dirname(folder);
  return MISNAMED_ROOTS.some((name) => join(home.setup.directory, name) === root) && !home.roots().includes(root);
}

/** Rows in a misnamed file are reported there. */
function lacksRows(home: Home, folder: string): boolean {
  const holdsRows = ({ name }: DirectoryEntry): boolean =>
    name === COMPOSITION_FILE ||
    (roleOf(home, join(folder, name)) === 'stray' && nameMeant(home, join(folder, name)) === COMPOSITION_FILE);
  return home.directoryPresets().includes(home.presetAt(folder)) && !home.files.list(folder).some(holdsRows);
}

/** `outer` is the folder around it, if DSH takes that for the preset. */
function diagnose(home: Home, folder: string): { problem: string; outer?: string; fix?: Fix } | undefined {
  const id = basename(folder);
  const moveTo = (wanted: string): Fix | undefined => {
    const target = join(home.userRoot, wanted);
    if (!PRESET_ID.test(wanted) || home.presetIds.includes(wanted) || home.files.kind(target)) return undefined;
    return { title: t('Move the folder to "{0}"', wanted), apply: (draft) => draft.move(folder, target) };
  };
  if (folder === home.userRoot) return { problem: t('A preset needs a folder of its own.') };
  const notDirectly = t('A preset folder must be directly inside {0}.', USER_ROOT);
  if (isInMisnamedRoot(home, folder)) return { problem: notDirectly, fix: moveTo(id) };
  if (dirname(folder) !== home.userRoot) {
    // A working preset may keep others inside it, as samples or backups.
    const [top = ''] = relative(home.userRoot, folder).split(sep);
    if (home.files.kind(home.presetAt(join(home.userRoot, top)).path)) return undefined;
    return { problem: notDirectly, outer: PRESET_ID.test(top) ? top : undefined, fix: moveTo(id) };
  }
  if (!PRESET_ID.test(id)) {
    return {
      problem: t('The folder name "{0}" may hold only lower-case letters, digits and hyphens.', id),
      fix: moveTo(slugOf(id)),
    };
  }
  if (home.setup.release.shippedIds.includes(id))
    return { problem: t('DSH ships a preset "{0}", which hides this folder.', id), fix: moveTo(`my-${id}`) };
  const isLink = home.files.list(home.userRoot).some((entry) => entry.name === id && entry.isLink);
  return isLink
    ? { problem: t('This folder is a link, and DSH does not follow those. Link the files inside it instead.') }
    : undefined;
}
