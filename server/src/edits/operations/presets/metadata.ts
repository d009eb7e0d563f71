import { t } from '@vscode/l10n';
import { Refusal } from '../../../base/refusal';
import { DirectoryPreset, type Preset } from '../../../model/home/preset';
import type { Node } from '../../../yaml/nodes';
import { at, inFile, inside, type Address } from '../../draft';
import type { Metadata } from '../../store-preset';
import { checkWellFormed } from '../../writable';
import { editablePreset } from '../editable';
import type { Outcome, Session } from '../operation';

function metadataOf(preset: Preset): Address {
  if (!(preset instanceof DirectoryPreset)) return at(preset.metadata as Node);
  checkWellFormed(preset.host.setup.files.read(preset.metadataPath), 'mapping');
  return inFile(preset.metadataPath);
}

const KEYS_BEFORE = { name: ['id'], description: ['name', 'id'], order: ['description', 'name', 'id'] };

/** An empty value removes the field. */
export function setMetadata(
  session: Session,
  { preset: key, field, value }: { preset: string; field: keyof Metadata; value: string },
): Outcome {
  const preset = editablePreset(session, key);
  const address = inside(metadataOf(preset), field);
  if (field === 'order' && !Number.isFinite(Number(value)))
    throw new Refusal(t('"{0}" must be {1}.', field, t('a number')));
  if (value.trim() === '') session.draft.remove(address);
  else session.draft.set(address, field === 'order' ? Number(value) : value, KEYS_BEFORE[field]);
  const titles = {
    name: t('Set the name of "{0}"', preset.id),
    description: t('Set the description of "{0}"', preset.id),
    order: t('Set the order of "{0}"', preset.id),
  };
  return { title: titles[field], effect: 'at-once' };
}
