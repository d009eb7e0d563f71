import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { findPackage, packageAt, patchFilesOf } from '../model/code/packages';
import type { Files } from '../model/files';
import { findInstalled, type Installation } from '../model/home/setup';
import { ROLES } from '../release/roles';
import { isOlder, parseVersion } from '../release/versions';

const DESKTOP = 'DeepSeek Harness';
const NAMES_DECLARATION = new RegExp(`${ROLES.declaration}(?![\\w-])`);

/** From DSH Desktop's archive, its resources, its folder or its macOS bundle to what holds its packages. */
const WAYS_INTO_DESKTOP = ['app.asar/dsh', 'resources/app.asar/dsh', 'Contents/Resources/app.asar/dsh'];

export interface Machine {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly userHome: string;
}

/** `location` is the `dsh` package, a folder whose `node_modules` holds it, or DSH Desktop. */
export function installationAt(files: Files, location: string): Installation | undefined {
  const holders = ['.', ...(location.endsWith('.asar') ? ['dsh'] : WAYS_INTO_DESKTOP)];
  // Desktop's runtime folder has a manifest too, so a package inside a folder comes before the folder itself.
  const folders = [...holders.map((holder) => join(location, holder, 'node_modules', ROLES.launcher)), location];
  for (const folder of folders) {
    const manifest = packageAt(files, folder)?.manifest;
    const version = manifest?.name === ROLES.launcher && parseVersion(String(manifest.version));
    if (version) return describe(files, files.realPath(folder), version);
  }
  return undefined;
}

/** The layout is probed rather than told from the version, which may be one that we have never heard of. */
function describe(files: Files, directory: string, version: string): Installation {
  const webApp = findPackage(files, directory, ROLES.webBundle);
  const patches = webApp ? patchFilesOf(webApp) : [];
  if (patches.some((patch) => NAMES_DECLARATION.test(files.read(patch)?.text ?? '')))
    return { directory, version, declaresPresets: true, presetRoot: undefined };
  const roster = findInstalled(files, { directory }, ROLES.directoryRoster);
  const roots = [...(roster ? [join(roster.directory, 'presets')] : []), join(directory, 'config', 'agent-presets')];
  return { directory, version, declaresPresets: false, presetRoot: roots.find((root) => files.kind(root)) };
}

/** The DSH that the user most likely runs. A workspace is never searched: it must not choose the code that we run. */
export function discoverInstallation(files: Files, home: string, machine: Machine): Installation | undefined {
  const onPath = firstAmong(files, nearCommands(files, machine));
  if (onPath) return onPath;
  // Releases that read preset folders link the home to themselves. Later ones leave those links behind.
  const linked = installationAt(files, join(home, 'profiles'));
  const elsewhere = firstAmong(files, usualPlaces(files, machine));
  const isLeftBehind = linked && elsewhere?.declaresPresets && isOlder(linked.version, elsewhere.version);
  return isLeftBehind ? elsewhere : (linked ?? elsewhere);
}

/** The newest release in the first group of locations that has any. */
function firstAmong(files: Files, groups: Iterable<string[]>): Installation | undefined {
  for (const group of groups) {
    const found = group.flatMap((location) => installationAt(files, location) ?? []);
    if (found.length > 0)
      return found.reduce((newest, other) => (isOlder(newest.version, other.version) ? other : newest));
  }
  return undefined;
}

function* nearCommands(files: Files, { env }: Machine): Iterable<string[]> {
  for (const folder of (env.PATH ?? env.Path ?? '').split(delimiter).filter((entry) => isAbsolute(entry))) {
    const command = ['dsh', 'dsh.cmd'].map((name) => join(folder, name)).find((path) => files.kind(path) === 'file');
    if (!command) continue;
    // A link to the package's `lib/bin.js` or to Desktop's `runtime/cli/bin/dsh`, or else a shim near the packages.
    const target = dirname(files.realPath(command));
    yield [join(target, '..')];
    yield [join(target, '../../..')].filter((resources) => files.kind(join(resources, 'app.asar')));
    yield [folder, join(folder, '../lib'), join(folder, '../..'), ...pnpmStores(files, [folder])];
  }
}

/** Where npm, pnpm, Desktop and npx install, in that order. */
function* usualPlaces(files: Files, { env, userHome }: Machine): Iterable<string[]> {
  const local = env.LOCALAPPDATA ?? join(userHome, '.local', 'share');
  const nvm = entriesOf(files, [join(userHome, '.nvm/versions/node')]);
  const prefixes = [env.npm_config_prefix, '/usr/local', '/usr', '/opt/homebrew', join(userHome, '.npm-global')];
  yield [
    ...inEach([...prefixes, ...nvm], 'lib'),
    ...inEach([env.npm_config_prefix], '.'),
    ...inEach([env.APPDATA], 'npm'),
  ];
  yield pnpmStores(files, [env.PNPM_HOME, join(local, 'pnpm'), join(userHome, 'Library', 'pnpm')]);
  yield [
    ...inEach(['/Applications', join(userHome, 'Applications')], `${DESKTOP}.app`),
    ...inEach([env.LOCALAPPDATA], `Programs/${DESKTOP}`),
  ];
  yield entriesOf(files, inEach([env.npm_config_cache, join(userHome, '.npm'), join(local, 'npm-cache')], '_npx'));
}

function pnpmStores(files: Files, pnpmHomes: readonly (string | undefined)[]): string[] {
  const stores = entriesOf(files, inEach(pnpmHomes, 'global'));
  return [...stores, ...entriesOf(files, stores)];
}

const inEach = (folders: readonly (string | undefined)[], path: string): string[] =>
  folders.flatMap((folder) => (folder ? [join(folder, path)] : []));

const entriesOf = (files: Files, folders: readonly string[]): string[] =>
  folders.flatMap((folder) => files.list(folder).map(({ name }) => join(folder, name)));
