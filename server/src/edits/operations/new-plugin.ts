import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { relativeUrlPath } from '../../base/paths';
import { Refusal, unknownName } from '../../base/refusal';
import type { Preset } from '../../model/home/preset';
import { SKILL_NAME } from '../../schema/formats';
import { at } from '../draft';
import { freshId } from '../isolate';
import { needsPluginManifest, writePluginManifest } from '../plugin-manifest';
import { PLUGIN_TEMPLATES, toolNameFor, type PluginTemplate } from '../templates';
import { rowListOf } from '../writable';
import { editablePreset, effectOf } from './editable';
import { checkName, type Outcome, type Session } from './operation';

interface NewPlugin {
  readonly preset: string;
  readonly template: PluginTemplate;
  readonly name: string;
  /** Those that a guard blocks. */
  readonly tools?: readonly string[];
}

const WRITING_TOOLS = ['write', 'edit'];

export function newPlugin(session: Session, { preset: key, template, name, tools }: NewPlugin): Outcome {
  checkName(name, SKILL_NAME);
  if (tools?.length === 0) throw new Refusal(t('Choose at least one tool to block.'));
  const preset = editablePreset(session, key);
  const { mount } = preset;
  const rival = template === 'tool' && mount.registered('tool').find((tool) => tool.name === toolNameFor(name));
  if (rival) throw new Refusal(t('{0} already registers "{1}".', rival.by.row.label, rival.name));
  if (template === 'guard') checkToolsExist(preset, tools ?? []);
  const path = join(preset.directory, `${name}.mjs`);
  session.draft.create(path, PLUGIN_TEMPLATES[template](name, tools ?? WRITING_TOOLS));
  if (needsPluginManifest(preset.host, path) && !session.draft.kind(join(preset.directory, 'package.json')))
    writePluginManifest(session.draft, preset.directory);
  session.draft.insert(at(rowListOf(preset)), [
    { id: freshId(name, mount), name: `./${relativeUrlPath(preset.baseDirectory, path)}` },
  ]);
  return {
    title: t('Added {0} to "{1}"', `${name}.mjs`, preset.id),
    effect: effectOf(session, preset),
    reveal: { path },
  };
}

/** A guard for a misspelt tool would block nothing. Rows that are off, or run on another platform, count too. */
function checkToolsExist({ mount, id }: Preset, tools: readonly string[]): void {
  const written = mount.instances.flatMap(({ registers }) => registers.filter(({ kind }) => kind === 'tool'));
  const known = [...new Set([...mount.visible('tool'), ...written].map(({ name }) => name))];
  const unknown = tools.find((tool) => !known.includes(tool));
  const isCertain =
    !mount.isOpen && mount.visible('mcp-server').length === 0 && mount.visible('presentation').length === 0;
  if (unknown !== undefined && (isCertain || closest(unknown, known)))
    throw unknownName(t('"{0}" has no tool "{1}".', id, unknown), unknown, known);
}
