import { cpSync, existsSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isWithin } from '../base/paths';
import { SETTINGS_FILE, USER_ROOT, type Home } from '../model/home/home';
import { PATCH_FILE } from '../model/home/host';
import { DirectoryPreset, type Preset } from '../model/home/preset';
import { skillRoots } from '../model/home/skills';
import { nodesWhere } from '../model/portability';
import { isCredentialsFile, masked } from '../model/secrets';
import type { Expression } from '../yaml/nodes';
import { readScript } from '../yaml/static-value';
import type { Scratch } from './scratch';

/** A file or folder of the user's, and where its copy goes. */
export type Copy = readonly [source: string, target: string];

/** What DSH itself keeps in a home. */
const PRIVATE_FOLDERS = ['sessions', 'storages'];

/** A preset from outside the home may have any folder name, or the id of a shipped one. */
export const idInScratch = (home: Home, preset: Preset): string =>
  preset instanceof DirectoryPreset && !home.presets().includes(preset) ? 'under-check' : preset.id;

/**
 * Copies what DSH needs for one preset, with unsaved text in place of what is stored. Credentials, `.env` files and
 * sessions stay behind.
 */
export function copyHome(home: Home, preset: Preset, unsaved: readonly string[], scratch: Scratch): Copy[] {
  const copies = [...homeCopies(home, preset, scratch), ...presetCopies(home, preset, scratch)];
  for (const [source, target] of copies) {
    if (existsSync(source) && isCopied(basename(source)))
      cpSync(realpathSync(source), target, { recursive: true, dereference: true, filter: copyOrLink });
    for (const path of unsaved) {
      const inside = relative(source, path);
      if (isWithin(source, path) && [basename(source), ...inside.split(sep)].every(isCopied))
        scratch.write(relative(scratch.home, join(target, inside)), home.files.read(path)?.text ?? '');
    }
  }
  const settings = home.settings?.yaml.root?.value;
  if (settings) scratch.write(SETTINGS_FILE, JSON.stringify(masked(settings)));
  return copies;
}

function homeCopies({ setup: { directory } }: Home, preset: Preset, scratch: Scratch): Copy[] {
  const named = nodesWhere(preset.list, ({ kind }) => kind === 'expression')
    .flatMap((node) => (node as Expression).code.match(/dshHomePath\([^()]+\)/g) ?? [])
    .map((call) => readScript(call, preset.mount.environment.scope))
    .flatMap((path) => (typeof path === 'string' ? [relative(directory, path)] : []))
    .filter((name) => !['', '.', '..', ...PRIVATE_FOLDERS].includes(name.split(sep)[0] ?? ''));
  const inHome = [PATCH_FILE, 'AGENTS.md', 'skills', relative(directory, preset.host.directory), ...named];
  const skillFolders = skillRoots(preset).flatMap(({ path, origin }): Copy[] => {
    const base = origin === 'project' ? scratch.work : origin === 'agents' && scratch.userHome;
    return base ? [[path, join(base, basename(dirname(path)), 'skills')]] : [];
  });
  return [...inHome.map((name): Copy => [join(directory, name), join(scratch.home, name)]), ...skillFolders];
}

/** The preset's folder, and the plugin files that it reaches with `../`. */
function presetCopies(home: Home, preset: Preset, scratch: Scratch): Copy[] {
  if (!(preset instanceof DirectoryPreset) || preset.isShipped) return [];
  const { directory } = preset;
  const target = join(scratch.home, USER_ROOT, idInScratch(home, preset));
  const beside = preset.mount.running
    .flatMap(({ row, module: { path } }) => (path && row.name?.startsWith('..') ? [path] : []))
    // A plugin's own folder holds what it imports.
    .map((path) => (isWithin(dirname(path), directory) ? path : dirname(path)));
  return [...new Set([directory, ...beside])]
    .map((source): Copy => [source, join(target, relative(directory, source))])
    .filter(([, copy]) => isWithin(scratch.home, copy));
}

const isCopied = (name: string): boolean =>
  name !== 'node_modules' && name !== '.git' && !name.endsWith('.lock') && !isCredentialsFile(name);

function copyOrLink(source: string, target: string): boolean {
  if (!existsSync(source)) return false;
  const real = realpathSync(source);
  // Installed plugins are linked, not copied.
  if (basename(source) === 'node_modules' && !existsSync(target)) symlinkSync(real, target, 'junction');
  const stats = statSync(real);
  const isLoop = real !== source && stats.isDirectory() && isWithin(real, realpathSync(dirname(source)));
  return [source, real].every((path) => isCopied(basename(path))) && (stats.isFile() || stats.isDirectory()) && !isLoop;
}
