import { t } from '@vscode/l10n';
import type { Home } from '../../../model/home/home';
import { DeclaredPreset, type Preset } from '../../../model/home/preset';

/** A migration leaves a preset in two forms, and a change to one does not reach the other. */
export function aboutTwin(home: Home, preset: Preset): string[] {
  const others = preset instanceof DeclaredPreset ? home.strandedPresets : home.declaredIn(home.host);
  const twin = others.find(({ id, isShipped }) => id === preset.id && !isShipped);
  return twin ? [t('"{0}" is also in {1}, which stays as it is.', twin.id, twin.file.path)] : [];
}

/** A shipped declaration whose config the user has restated. */
export function isOverride(preset: Preset): boolean {
  const origin =
    preset instanceof DeclaredPreset && preset.host.composition().layerOf(preset.declaration.row.node.file)?.origin;
  return origin === 'shipped' || origin === 'bundle';
}
