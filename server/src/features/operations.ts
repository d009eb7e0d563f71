import { addRow } from '../edits/operations/add-row';
import { configureHostRow, switchHostRow } from '../edits/operations/host';
import { addMcpServer } from '../edits/operations/mcp';
import { newPlugin } from '../edits/operations/new-plugin';
import { changeId, createPreset, removePreset, setMetadata, setPrompt } from '../edits/operations/presets';
import { bumpPluginVersion, removeRow, switchPresetRow } from '../edits/operations/rows';
import { switchSetting } from '../edits/operations/settings';
import { copySkill, newSkill, removeSkill, renameSkill, switchSkill } from '../edits/operations/skills';
import { PROMPT_PROFILE_OPERATIONS } from '../edits/prompt-profiles/index';
import { applyFix, fixAll } from './fix-all';
import { materialize } from './ptc-cordis/materialize';
import { setCheckedDefault } from './set-default';
import { exportArchive, exportBundle } from './sharing/export';
import { importArchive } from './sharing/import';
import { migrate } from './sharing/migrate';

/** Every change that the tree, the palette and the command line can ask for. */
export const OPERATIONS = {
  createPreset,
  setMetadata,
  setPrompt,
  setDefault: setCheckedDefault,
  changeId,
  removePreset,
  switchPresetRow,
  addRow,
  removeRow,
  newPlugin,
  bumpPluginVersion,
  addMcpServer,
  switchHostRow,
  configureHostRow,
  switchSetting,
  newSkill,
  copySkill,
  switchSkill,
  renameSkill,
  removeSkill,
  materialize,
  migrate,
  exportArchive,
  exportBundle,
  importArchive,
  applyFix,
  fixAll,
  ...PROMPT_PROFILE_OPERATIONS,
};

export type OperationName = keyof typeof OPERATIONS;
export type ArgsOf<Name extends OperationName> = Parameters<(typeof OPERATIONS)[Name]>[1];
export type Operation = {
  [Name in OperationName]: { readonly name: Name; readonly args: ArgsOf<Name> };
}[OperationName];
