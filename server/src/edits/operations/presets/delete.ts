import { dirname, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../../base/refusal';
import { DeclaredPreset, DirectoryPreset, type Preset } from '../../../model/home/preset';
import type { Node } from '../../../yaml/nodes';
import { at } from '../../draft';
import { removeHostRow } from '../../host-override';
import { overridingPart } from '../../override-config';
import { checkWellFormed } from '../../writable';
import { confirm, type Outcome, type Session } from '../operation';
import { writeDefault } from './default';
import { aboutTwin, isOverride } from './other-forms';

export function removePreset(session: Session, { preset: key }: { preset: string }): Outcome {
  return deletePreset(session, session.home.require(key));
}

export function deletePreset(session: Session, preset: Preset): Outcome {
  const { home, draft } = session;
  const { id, directory } = preset;
  if (preset.isShipped) throw new Refusal(t('"{0}" is shipped with DSH and cannot be deleted.', id));
  if (preset instanceof DeclaredPreset) checkWellFormed(preset.file, 'sequence');
  // A folder elsewhere, such as the top of a repository, may hold much more than a preset.
  else if (!home.roots().includes(dirname(resolve(directory))))
    throw new Refusal(t('{0} is not among the presets of this home. Delete it by hand.', directory));
  if (isOverride(preset)) return removeOverride(session, preset);
  const isSuperseded = home.setup.release.declaresPresets && preset instanceof DirectoryPreset && home.preset(id);
  const message = isSuperseded
    ? t('This deletes {0}. Undo brings it back.', directory)
    : t('Sessions that use "{0}" will not resume once it is deleted. Undo brings it back.', id);
  confirm(session, 'sessions', message, t('Delete'));
  if (preset instanceof DeclaredPreset) removeHostRow(draft, preset.declaration.row);
  draft.delete(directory);
  if (home.defaultId === id && !draft.home.presetIds.includes(id)) writeDefault(session, undefined);
  if (isSuperseded) return { title: t('Deleted the old folder of "{0}"', id) };
  return { title: t('Deleted the preset "{0}"', id), effect: 'at-once', notes: aboutTwin(home, preset) };
}

function removeOverride({ draft }: Session, { id, metadata }: Preset): Outcome {
  draft.remove(at(overridingPart(metadata?.parent as Node)));
  return { title: t('Removed the override of "{0}"', id), effect: 'next-session' };
}
