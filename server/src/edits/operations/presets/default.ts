import { t } from '@vscode/l10n';
import { Refusal } from '../../../base/refusal';
import { ROSTER_SETTINGS } from '../../../model/home/home';
import { at, inFile, inside } from '../../draft';
import { liveConfigOf } from '../../host-override';
import { checkWellFormed } from '../../writable';
import { writablePatch } from '../editable';
import type { Outcome, Session } from '../operation';

/** Writes the default where this release keeps it. With no id, DSH's own default applies again. */
export function writeDefault(session: Omit<Session, 'ask'>, id: string | undefined): void {
  const { home, draft } = session;
  let address = inFile(home.settingsPath, ROSTER_SETTINGS, 'default');
  if (home.setup.release.declaresPresets) {
    const { roster, host } = draft.homeAt(home.setup.release.version);
    if (!roster) throw new Refusal(t('The profile "{0}" has no preset registry.', host.profile));
    writablePatch(session, host);
    address = inside(liveConfigOf(draft, host, roster.row), 'selectedDefault');
  } else if (home.hasMovedSettings)
    throw new Refusal(t('A patch moves the settings away from {0}. Choose the default in DSH.', home.settingsPath));
  else checkWellFormed(home.settings, 'mapping');
  if (id === undefined) draft.remove(address);
  else draft.set(address, id);
  // The roster's own `default` may name the preset too.
  const { defaultChoice, presetIds } = draft.homeAt(home.setup.release.version);
  if (id === undefined && defaultChoice && !presetIds.includes(String(defaultChoice.value)))
    draft.set(
      at(defaultChoice),
      home.setup.release.shippedIds.includes('standard') && home.isOffered('standard') ? 'standard' : 'ptc',
    );
}

export function setDefault(session: Session, { preset: key }: { preset: string }): Outcome {
  const { home, draft } = session;
  const id = home.presetIds.includes(key) ? key : home.require(key).id;
  if (!home.presetIds.includes(id)) throw new Refusal(t('DSH does not list "{0}", so it cannot be the default.', id));
  if (!home.isOffered(id)) throw new Refusal(describeNotOffered(id, home.setup.release.version));
  if (home.defaultId !== id) writeDefault(session, id);
  if (draft.home.defaultId !== id)
    throw new Refusal(
      t('DSH ignores the saved default while "{0}" is false in settings.yaml.', 'modeSelectionEnabled'),
    );
  return { title: t('Made "{0}" the default', id), effect: 'at-once' };
}

export const describeNotOffered = (id: string, version: string): string =>
  t(
    'DSH {0} skips "{1}" as the default, because its "availability" is hidden, or is legacy without "legacyEnabled: true".',
    version,
    id,
  );
