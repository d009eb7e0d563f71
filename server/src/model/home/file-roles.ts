import { basename, dirname, join, sep } from 'node:path';
import { itemsOf } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { packageAround, patchFilesOf, packageAt } from '../code/packages';
import type { Home } from './home';
import { PATCH_FILE } from './host';
import { COMPOSITION_FILE, METADATA_FILE } from './preset';
import { SKILL_FILE } from './skills';

/** What DSH takes a file for. `profile` and `bundle` are their `package.json`; `stray` is YAML in a preset root that it never reads. */
export type FileRole = 'composition' | 'metadata' | 'patch' | 'settings' | 'skill' | 'profile' | 'bundle' | 'stray';

const OTHER_TOOLS = /^\.(claude|codex|cursor|gemini|github|opencode)$/;
const MISNAMED = /^(agent[._-]cordis|cordis[._-]agent|agent|cordis|preset|cordis[._-]patch|settings)\.ya?ml(\.txt)?$/i;

/** Recognises a file by its path, in the home or anywhere else. */
export function roleOf(home: Home, path: string): FileRole | undefined {
  const { files, setup } = home;
  const [name, folder] = [basename(path), dirname(path)];
  const isProfile = dirname(folder) === join(setup.directory, 'profiles');
  const isPresetFolder = (): boolean =>
    dirname(folder) === home.userRoot || files.kind(join(folder, COMPOSITION_FILE)) === 'file';
  if (name === COMPOSITION_FILE) return 'composition';
  if (name === PATCH_FILE || setup.overlays.includes(path)) return 'patch';
  if (name === METADATA_FILE) return isPresetFolder() ? 'metadata' : undefined;
  if (path === home.settingsPath) return 'settings';
  if (name === 'package.json')
    return isProfile ? 'profile' : packageAt(files, folder)?.manifest.dsh?.bundle ? 'bundle' : undefined;
  if (name.endsWith('.md')) return isSkillPath(home, path) ? 'skill' : undefined;

  const isDshFolder =
    folder === setup.directory || folder === home.userRoot || dirname(folder) === home.userRoot || isProfile;
  if (isProfile && name === 'cordis.yml') return isEditedByHand(files.read(path)) ? 'stray' : undefined;
  if (isDshFolder && MISNAMED.test(name)) return 'stray';
  if (!/\.ya?ml$/.test(name)) return undefined;
  const isOnlyCandidate = dirname(folder) === home.userRoot && !files.kind(join(folder, COMPOSITION_FILE));
  if (folder === home.userRoot || (isOnlyCandidate && files.read(path)?.yaml.root?.kind === 'sequence')) return 'stray';
  const bundle = packageAround(files, folder);
  if (bundle && patchFilesOf(bundle).includes(path)) return 'patch';
  // Other tools name files this way too.
  return /\.patch\.ya?ml$/.test(name) && /@deepseek-ai\/|^- insert:/m.test(files.read(path)?.text ?? '')
    ? 'patch'
    : undefined;
}

/** DSH writes a profile's `cordis.yml` itself: empty at each start, and at times with every row of the host. */
function isEditedByHand(file: SourceFile | undefined): boolean {
  const { length } = itemsOf(file?.yaml.root);
  return length > 0 && length < 20;
}

function isSkillPath({ files, setup }: Home, path: string): boolean {
  const folder = dirname(path);
  if (basename(path).toLowerCase() === SKILL_FILE.toLowerCase())
    return !folder.split(sep).some((part) => OTHER_TOOLS.test(part));
  const owner = dirname(folder);
  if (basename(folder) !== 'skills' || /^readme/i.test(basename(path))) return false;
  const isDeclaredAssets =
    basename(dirname(owner)) === 'presets' && dirname(dirname(dirname(owner))) === join(setup.directory, 'profiles');
  return (
    owner === setup.directory ||
    isDeclaredAssets ||
    /^\.(dsh|agents)$/.test(basename(owner)) ||
    files.kind(join(owner, COMPOSITION_FILE)) === 'file'
  );
}
