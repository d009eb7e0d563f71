import { basename, dirname, join } from 'node:path';
import { isWithin, upwardFrom } from '../base/paths';
import { slugOf } from '../base/slug';
import { packageAt } from '../model/code/packages';
import type { Host } from '../model/home/host';
import type { Preset } from '../model/home/preset';
import { ROLES } from '../release/roles';
import type { Draft } from './draft';

/** Whether `features.localPluginManifest` makes every turn fail for the local plugin at `path`. */
export function needsPluginManifest({ setup, directory: profile, mount }: Host, path: string): boolean {
  if (!setup.release.features.localPluginManifest || mount.withName(ROLES.packageInventory).length === 0) return false;
  for (const directory of upwardFrom(dirname(path))) {
    const manifest = packageAt(setup.files, directory)?.manifest;
    if (manifest) return manifest.name !== undefined && !manifest.version;
    // DSH writes a profile's manifest, without a version, at its first start.
    if (directory === profile) return true;
  }
  return false;
}

/** Without a `type`, Node still tells each file's kind from its syntax. */
export function writePluginManifest(draft: Draft, directory: string): void {
  const manifest = { name: `dsh-preset-${slugOf(basename(directory)) || 'plugins'}`, version: '0.0.0', private: true };
  draft.create(join(directory, 'package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);
}

/** Gives the local plugins in the directory of `preset` the manifest that its release needs. */
export function ensurePluginManifest(draft: Draft, { host, mount, directory }: Preset): void {
  const isAffected = mount.instances.some(
    ({ module: { kind, path } }) =>
      kind === 'file' && path && isWithin(directory, path) && needsPluginManifest(host, path),
  );
  if (isAffected && !draft.kind(join(directory, 'package.json'))) writePluginManifest(draft, directory);
}

/** `ensurePluginManifest` for the preset `id`, which `draft` has just created. */
export function ensureNewPresetManifest(draft: Draft, id: string): void {
  const { home } = draft;
  const preset = home.setup.release.declaresPresets
    ? home.declaredIn(home.host).find((declared) => declared.id === id)
    : home.presetAt(join(home.userRoot, id));
  if (preset) ensurePluginManifest(draft, preset);
}
