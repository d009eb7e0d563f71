import { COMPANION_RULES } from './companions/index';
import { configConflict } from './config/config-conflict';
import { configMissingKey } from './config/config-missing-key';
import { configUnknownKey } from './config/config-unknown-key';
import { configValue } from './config/config-value';
import { environmentVariable } from './config/environment-variable';
import { mcpRelativePath } from './config/mcp-relative-path';
import { mcpServer } from './config/mcp-server';
import { otherRelease } from './config/other-release';
import { outdated } from './config/outdated';
import { declaredPreset } from './home/declared-preset';
import { defaultNotRead } from './home/default-not-read';
import { defaultPreset } from './home/default-preset';
import { folderNotRead } from './home/folder-not-read';
import { presetFolder } from './home/preset-folder';
import { presetMetadata } from './home/preset-metadata';
import { profileBundle } from './home/profile-bundle';
import { settingsValue } from './home/settings-value';
import { skillInvalid } from './home/skill-invalid';
import { skillUnreachable } from './home/skill-unreachable';
import { strayFile } from './home/stray-file';
import { patchDropsKeys } from './patches/patch-drops-keys';
import { patchHostTwin } from './patches/patch-host-twin';
import { patchOverridden } from './patches/patch-overridden';
import { patchShape } from './patches/patch-shape';
import { patchStarvesRow } from './patches/patch-starves-row';
import { patchTarget } from './patches/patch-target';
import { presetOverrideDrift } from './patches/preset-override-drift';
import { absolutePath } from './portability/absolute-path';
import { noShell } from './portability/no-shell';
import { writtenSecret } from './portability/written-secret';
import { promptDiscarded } from './prompt/prompt-discarded';
import { promptVariable } from './prompt/prompt-variable';
import { disabledNotBoolean } from './rows/disabled-not-boolean';
import { duplicateId } from './rows/duplicate-id';
import { entryType } from './rows/entry-type';
import { ignoredKey } from './rows/ignored-key';
import { incompatiblePlugin } from './rows/incompatible-plugin';
import { jsError } from './rows/js-error';
import { jsNotEvaluated } from './rows/js-not-evaluated';
import { moduleNotFound } from './rows/module-not-found';
import { notAPlugin } from './rows/not-a-plugin';
import { pluginCode } from './rows/plugin-code';
import { pluginManifest } from './rows/plugin-manifest';
import { rowShape } from './rows/row-shape';
import { serviceKeys } from './rows/service-keys';
import type { Rule } from './rule';
import { hostOnlyPlugin } from './services/host-only-plugin';
import { presetClash } from './services/preset-clash';
import { registeredTwice } from './services/registered-twice';
import { serviceMissing } from './services/service-missing';
import { serviceNotIsolated } from './services/service-not-isolated';
import { subagentProvider } from './services/subagent-provider';
import { unknownReference } from './services/unknown-reference';
import { unknownTool } from './services/unknown-tool';
import { commentCutsText } from './yaml/comment-cuts-text';
import { fileUnreadable } from './yaml/file-unreadable';
import { jsTagMissing } from './yaml/js-tag-missing';
import { mergeKey } from './yaml/merge-key';
import { notAList } from './yaml/not-a-list';
import { unquotedAsMap } from './yaml/unquoted-as-map';
import { yamlSyntax } from './yaml/yaml-syntax';

/** Causes come before their consequences: where two rules see one mistake, the earlier one speaks. */
export const RULES: readonly Rule[] = [
  fileUnreadable,
  yamlSyntax,
  notAList,
  presetFolder,
  folderNotRead,
  strayFile,
  patchShape,
  mergeKey,
  unquotedAsMap,
  commentCutsText,
  jsTagMissing,
  jsNotEvaluated,
  entryType,
  rowShape,
  serviceKeys,
  ignoredKey,
  disabledNotBoolean,
  duplicateId,
  jsError,
  outdated,
  otherRelease,
  moduleNotFound,
  notAPlugin,
  pluginCode,
  pluginManifest,
  incompatiblePlugin,
  patchTarget,
  patchHostTwin,
  patchDropsKeys,
  patchStarvesRow,
  patchOverridden,
  presetOverrideDrift,
  hostOnlyPlugin,
  ...COMPANION_RULES,
  mcpServer,
  configUnknownKey,
  configMissingKey,
  configValue,
  configConflict,
  environmentVariable,
  mcpRelativePath,
  serviceNotIsolated,
  serviceMissing,
  registeredTwice,
  presetClash,
  subagentProvider,
  unknownTool,
  unknownReference,
  promptVariable,
  promptDiscarded,
  declaredPreset,
  defaultPreset,
  defaultNotRead,
  presetMetadata,
  settingsValue,
  profileBundle,
  skillInvalid,
  skillUnreachable,
  noShell,
  absolutePath,
  writtenSecret,
];
