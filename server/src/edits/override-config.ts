import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { isRecord } from '../base/collections';
import { Refusal } from '../base/refusal';
import type { Host } from '../model/home/host';
import type { Instance } from '../model/rows/instance';
import { keysOf } from '../schema/schema';
import { YamlEditor } from '../yaml/editor';
import { get, pairOf, pairsOf, pathOf, type Node, type Path } from '../yaml/nodes';
import { renderBlock } from '../yaml/render';
import { SourceFile } from '../yaml/source-file';
import { at, type Draft } from './draft';
import { overrideOf } from './host-override';

/** Changes a config that is at `config` in the editor's file. */
export type ConfigEdit = (editor: YamlEditor, config: Path) => void;

/**
 * Changes a host row's config as DSH's config editor does: in the profile's override, which has every key, and never in
 * the insert beneath. An override that comes to say what it replaced is removed, unless `keep` is set.
 */
export function overrideConfig(draft: Draft, host: Host, instance: Instance, edit: ConfigEdit, keep = false): void {
  const { row } = instance;
  const live = row.get('config');
  if (live && live.kind !== 'mapping' && live.value !== null)
    throw new Refusal(t('The config of "{0}" is not written out as a map. Edit it by hand.', row.label));
  const entry = row.overrides.find((override) => override.file.path === host.patchPath && override === live?.parent);
  if (!entry) {
    const before = withDefaults(instance, live?.value);
    const scratch = new YamlEditor(new SourceFile('', renderBlock({ config: before })));
    edit(scratch, ['config']);
    const after = scratch.node(['config'])?.value;
    if (!isDeepStrictEqual(after, before)) draft.set(overrideOf(draft, host, row, 'config', true), after);
    return;
  }

  const { file, path } = at(entry, 'config');
  const { displaced = [] } = host.composition().applications.find((item) => item.entry === entry) ?? {};
  const inherited = withDefaults(instance, displaced.find(({ name }) => name === 'config')?.value.value);
  draft.edit(file, (editor) => {
    const before = editor.file;
    edit(editor, path);
    if (editor.file === before) return;
    const complete = withDefaults(instance, editor.node(path)?.value);
    if (!keep && isDeepStrictEqual(complete, inherited)) return editor.remove(pathOf(overridingPart(entry)));
    for (const [name, value] of Object.entries(complete))
      if (!pairOf(editor.node(path), name)) editor.set([...path, name], value);
  });
}

/** What to remove to take an override of the config back: the whole entry, unless it says more. */
export function overridingPart(entry: Node): Node {
  const saysMore = pairsOf(entry).some(({ name }) => !['id', 'name', 'config'].includes(name));
  return (saysMore && get(entry, 'config')) || entry;
}

function withDefaults({ plugin }: Instance, written: unknown): Record<string, unknown> {
  const config = isRecord(written) ? { ...written } : {};
  for (const [name, { default: fallback }] of Object.entries(keysOf(plugin?.config)))
    if (fallback !== undefined) config[name] ??= fallback;
  return config;
}
