import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import type { Host } from '../../model/home/host';
import { DeclaredPreset, type Preset } from '../../model/home/preset';
import { realmOf } from '../../model/rows/mount';
import { inFile } from '../draft';
import { isPluginManaged } from '../marker';
import type { Effect } from '../plan';
import { INSPECT_SERVICE } from '../private-registry';
import { restatedConfig } from '../restate';
import { checkWellFormed } from '../writable';
import { confirm, type Session } from './operation';

/** A shipped preset was about to be changed. The editor offers a copy instead. */
export class ShippedRefusal extends Refusal {
  constructor(readonly preset: string) {
    super(t('"{0}" is shipped with DSH and is never changed. Make a copy and edit that.', preset));
  }
}

/** The preset, in a form that may be written. For a shipped declaration that means an override in the profile's patch. */
export function editablePreset(session: Session, key: string): Preset {
  const { home, draft, ask } = session;
  const preset = home.require(key);
  if (!preset.isShipped) {
    if (preset instanceof DeclaredPreset) checkWellFormed(preset.file, 'sequence');
    confirmTakeover(session, preset);
    return preset;
  }
  if (!(preset instanceof DeclaredPreset)) throw new ShippedRefusal(preset.id);
  const answer = ask({
    id: 'shipped',
    message: t(
      '"{0}" is shipped with DSH. An override restates all of it in the profile, and then no longer follows upgrades.',
      preset.id,
    ),
    choices: [
      { answer: 'copy', label: t('Make a copy') },
      { answer: 'override', label: t('Override') },
    ],
  });
  if (answer !== 'override') throw new ShippedRefusal(preset.id);
  const { row } = preset.declaration;
  draft.insert(inFile(writablePatch(session, home.host)), [{ id: row.id, config: restatedConfig(row) }]);
  return draft.home.require(key);
}

/** Asks before the first edit of a folder that the ptc-cordis plugin would otherwise keep up to date. */
export function confirmTakeover(session: Session, { directory }: Preset): void {
  if (!isPluginManaged(session.home.files, directory)) return;
  const message = t('The ptc-cordis plugin keeps this preset up to date, and stops once it is edited.');
  confirm(session, 'plugin-managed', message, t('Edit anyway'));
}

/** The profile's patch file, which must be readable before it is added to. */
export function writablePatch({ home }: Pick<Session, 'home'>, host: Host): string {
  checkWellFormed(home.files.read(host.patchPath), 'sequence');
  return host.patchPath;
}

/** DSH up to 0.1.6 never unmounts a preset, so one that keeps a process-wide name collides with its own older copy. */
export function effectOf({ draft }: Session, preset: Preset): Effect {
  const held = preset instanceof DeclaredPreset ? [] : processWideNames(preset);
  const isKept =
    held.length > 0 && processWideNames(draft.home.presetAt(preset.directory)).some((name) => held.includes(name));
  return isKept ? 'restart' : 'next-session';
}

function processWideNames({ mount }: Preset): string[] {
  const inspectors = mount.registered('inspect-provider').filter(({ by }) => !realmOf(by.row, INSPECT_SERVICE));
  const servers = mount.environment.features.scopedMcpServerNames ? [] : mount.registered('mcp-server');
  return [...servers, ...inspectors].map(({ kind, name }) => `${kind} ${name}`);
}
