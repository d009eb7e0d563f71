import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { locate } from '../location';
import type { TreeItem } from './item';

// Preset folders that the release in use no longer reads.

export function unmigrated(home: Home): Preset[] {
  return home.strandedPresets.filter(({ id }) => !home.preset(id));
}

export function strandedFolder(home: Home): TreeItem[] {
  if (unmigrated(home).length === 0) return [];
  const label = t('Not read by DSH {0}', home.setup.release.version);
  return [
    {
      subject: { folder: 'stranded' },
      label,
      description: t('migrate them'),
      icon: 'warning',
      tone: 'warning',
      traits: ['stranded'],
      expansion: 'expanded',
    },
  ];
}

/** Folders whose presets are declared now. While an older DSH is installed, it still runs them. */
export function migrated(home: Home): Preset[] {
  if (home.setup.installation?.declaresPresets === false || home.setup.isReleaseAssumed) return [];
  return home.strandedPresets.filter(({ id }) => home.preset(id)?.isShipped === false);
}

export function migratedFolder(home: Home): TreeItem[] {
  if (migrated(home).length === 0) return [];
  return [
    {
      subject: { folder: 'migrated' },
      label: t('Old folders'),
      description: t('migrated, and no longer read'),
      icon: 'archive',
      traits: ['migrated'],
      expansion: 'collapsed',
    },
  ];
}

export function oldFolderItem(home: Home, preset: Preset): TreeItem {
  return {
    subject: { preset: home.placeOf(preset) },
    label: preset.id,
    tooltip: preset.directory,
    icon: 'folder',
    tone: 'muted',
    traits: ['old-folder'],
    at: locate(preset.head),
  };
}
