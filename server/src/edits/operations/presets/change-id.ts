import { t } from '@vscode/l10n';
import { Refusal } from '../../../base/refusal';
import { DeclaredPreset } from '../../../model/home/preset';
import { PRESET_ID } from '../../../schema/formats';
import { pathOf, type Node } from '../../../yaml/nodes';
import { at } from '../../draft';
import { freshId } from '../../isolate';
import { rebaseRows } from '../../rebase';
import { checkUnused, whereaboutsOf } from '../../store-preset';
import { checkWellFormed } from '../../writable';
import { ShippedRefusal } from '../editable';
import { checkName, confirm, type Outcome, type Session } from '../operation';
import { writeDefault } from './default';
import { aboutTwin, isOverride } from './other-forms';

export function changeId(session: Session, { preset: key, id }: { preset: string; id: string }): Outcome {
  const { home, draft } = session;
  const preset = home.require(key);
  if (preset.isShipped || isOverride(preset)) throw new ShippedRefusal(preset.id);
  if (preset instanceof DeclaredPreset) checkWellFormed(preset.file, 'sequence');
  checkName(id, PRESET_ID);
  checkUnused(home, id);
  if (!home.presets().includes(preset))
    throw new Refusal(t('DSH does not list "{0}", so it cannot be renamed here.', preset.id));
  confirm(
    session,
    'sessions',
    t('Sessions that use "{0}" will not resume once its id changes.', preset.id),
    t('Change the id'),
  );
  const to = whereaboutsOf(home, id);
  if (preset.list && preset.file.yaml.problems.length === 0)
    draft.edit(preset.file.path, (editor) => rebaseRows(editor, pathOf(preset.list as Node), preset, to));
  if (preset instanceof DeclaredPreset) {
    const { row } = preset.declaration;
    draft.set(at(preset.metadata as Node, 'id'), id);
    const rowId = freshId(`preset-${id}`, home.host.mount);
    if (row.id === `preset-${preset.id}`)
      for (const holder of [row.node, ...row.overrides]) draft.set(at(holder, 'id'), rowId);
  }
  draft.move(preset.directory, to.directory);
  if (home.defaultId === preset.id) writeDefault(session, id);
  return { title: t('Renamed "{0}" to "{1}"', preset.id, id), effect: 'at-once', notes: aboutTwin(home, preset) };
}
