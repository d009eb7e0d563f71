import { dirname, join } from 'node:path';
import { unique } from '../../base/collections';
import { isWithin, upwardFrom } from '../../base/paths';
import { walkFiles } from '../file-walk';
import { roleOf } from './file-roles';
import { profilesIn, type Home } from './home';
import { listBundleFiles } from './host';

const NOT_AUTHORED = /^(node_modules|\.git|\.cache|\.venv|__pycache__|\.preset-ide)$/;
const MAY_HAVE_ROLE = /\.(ya?ml|md|json|txt)$/i;

/** What people call the folder of presets when they miss its name. */
export const MISNAMED_ROOTS = ['agent-presets', '.agent-preset', '.agent_presets', 'presets', '.presets'];

/** The files under a folder that DSH reads, or that were meant for it. */
export function filesUnder(home: Home, folder: string): string[] {
  if (folder === home.setup.directory) return homeFiles(home);
  const entries = [...walkFiles(home.files, folder, (name) => NOT_AUTHORED.test(name))];
  return entries.filter(({ name, path }) => MAY_HAVE_ROLE.test(name) && roleOf(home, path)).map(({ path }) => path);
}

/** Everything that the user wrote or installed in the home. Sessions and storages, which can be huge, are not entered. */
export function homeFiles(home: Home): string[] {
  const { files, setup } = home;
  const directly = (folder: string): string[] =>
    files
      .list(folder)
      .map(({ name }) => join(folder, name))
      .filter((path) => roleOf(home, path));
  const profiles = profilesIn(files, setup.directory).map((name) => join(setup.directory, 'profiles', name));
  const isOwn = (root: string): boolean =>
    !setup.installation?.presetRoot || !isWithin(setup.installation.presetRoot, root);
  const folders = [
    ...home.roots().filter(isOwn),
    ...MISNAMED_ROOTS.map((name) => join(setup.directory, name)),
    home.skillRoot,
    ...profiles.map((profile) => join(profile, 'presets')),
  ];
  const authored = unique([
    ...[setup.directory, ...profiles].flatMap(directly),
    ...setup.overlays,
    ...listInstalledBundleFiles(home),
    ...folders.flatMap((folder) => filesUnder(home, folder)),
  ]);
  const occupied = new Set(
    authored.filter((path) => !path.endsWith('.md')).flatMap((path) => [...upwardFrom(dirname(path))]),
  );
  // A preset folder with no rows is broken. With no other file there to say so on, the missing one stands in.
  const empty = home.directoryPresets().filter(({ isShipped, directory }) => !isShipped && !occupied.has(directory));
  return [...authored, ...empty.map(({ path }) => path)];
}

/** The manifests and patches of the bundles that were added to each profile. */
function listInstalledBundleFiles(home: Home): string[] {
  return profilesIn(home.files, home.setup.directory)
    .flatMap((profile) => home.hostOf(profile).bundles())
    .flatMap((bundle) => listBundleFiles(home.files, bundle))
    .filter((path) => home.files.kind(path) && roleOf(home, path));
}
