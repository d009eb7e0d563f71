import type { Catalog, Plugin } from '../../release/catalog';
import type { Mount } from '../rows/mount';
import { codexCoding } from './codex-coding';
import type { Companion } from './companion';
import { promptProfiles } from './prompt-profiles';

const COMPANIONS: readonly Companion[] = [promptProfiles, codexCoding];

export function withCompanions(catalog: Catalog): Catalog {
  const plugins = { ...catalog.plugins };
  for (const [name, described] of COMPANIONS.flatMap((companion) => Object.entries(companion.plugins())))
    plugins[name] = merged(described, plugins[name]);
  return { ...catalog, plugins };
}

/** The installed version may have keys that the contract lacks, and only it has the text of its sections. */
function merged(described: Plugin, learned: Plugin | undefined): Plugin {
  const config = described.config
    ? { ...described.config, keys: { ...learned?.config?.keys, ...described.config.keys } }
    : learned?.config;
  return { ...described, config, samples: learned?.samples, isCompanion: true };
}

export function hiddenTools(preset: Mount): readonly string[] {
  return COMPANIONS.flatMap((companion) => companion.hiddenTools?.(preset) ?? []);
}
