import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import type { Home } from '../model/home/home';
import { assetDirectory, COMPOSITION_FILE, METADATA_FILE, type Preset } from '../model/home/preset';
import { ROLES } from '../release/roles';
import { js } from '../yaml/dialect';
import { YamlEditor } from '../yaml/editor';
import { contains, pathOf, type Node, type Sequence } from '../yaml/nodes';
import { renderBlock } from '../yaml/render';
import { SourceFile } from '../yaml/source-file';
import { verbatimList } from '../yaml/verbatim';
import { inFile, type Draft } from './draft';
import { freshId } from './isolate';
import { MARKER_FILE } from './marker';
import { bytesOf } from './plan';
import { rebaseRows, type Whereabouts } from './rebase';
import { rowListOf } from './writable';

export interface Metadata {
  readonly name?: string;
  readonly description?: string;
  readonly order?: number;
}

/** The first line of a copy's rows, which lets it be compared with its original. */
export const ORIGIN = /^\s*# Copied from the preset "([^"\n]+)"\.\r?$/m;
const originLine = (id: string): string => `# Copied from the preset "${id.replaceAll(/["\r\n]/g, '')}".`;

/** A release without declarations would not start with one in its patch, so until the upgrade this keeps the row off. */
export const UNTIL_DECLARATIONS_EXIST = `try { process.getBuiltinModule('node:module').createRequire(baseUrl).resolve('${ROLES.declaration}/package.json'); false } catch { true }`;

/** Where a new preset goes in this release. */
export function whereaboutsOf(home: Home, id: string): Whereabouts {
  const { host, setup } = home;
  if (setup.release.declaresPresets) return { baseDirectory: host.directory, directory: assetDirectory(host, id) };
  return { baseDirectory: join(home.userRoot, id), directory: join(home.userRoot, id) };
}

export function checkUnused(home: Home, id: string): void {
  if (home.presetIds.includes(id) || home.declaredIn(home.host).some((preset) => preset.id === id))
    throw new Refusal(t('There is already a preset "{0}".', id));
  const { directory } = whereaboutsOf(home, id);
  if (home.files.kind(directory)) throw new Refusal(t('{0} already exists.', directory));
}

/** A preset's rows as a file of their own, comments included. */
export function rowsAsFile(preset: Preset): SourceFile {
  const list = rowListOf(preset) as Sequence;
  if (!list.parent) return preset.file;
  // An anchor outside the rows stays behind, so its aliases are written out.
  const editor = new YamlEditor(preset.file);
  for (const alias of preset.file.yaml.aliases) {
    if (contains(list, alias) && !contains(list, alias.aliasOf as Node)) editor.detach([...pathOf(alias), -1]);
  }
  return new SourceFile(COMPOSITION_FILE, `${renderBlock(verbatimList(editor.node(pathOf(list)) as Sequence))}\n`);
}

/** A preset's skills and plugin files: everything in its folder that does not define it. Says what was left out. */
export function copyAssets(draft: Draft, from: string, to: string): string[] {
  return draft
    .list(from)
    .filter(({ name }) => ![COMPOSITION_FILE, METADATA_FILE, MARKER_FILE, '.git'].includes(name))
    .flatMap(({ name }) => draft.copy(join(from, name), join(to, name)))
    .map(notCopied);
}

export const notCopied = (path: string): string =>
  t('{0} holds credentials, so it was not copied. Copy it yourself if it is needed.', path);

export interface NewPreset {
  readonly id: string;
  readonly metadata: Metadata;
  readonly rows: SourceFile;
  /** Where the rows were written for. */
  readonly from?: Whereabouts;
  readonly origin?: string;
}

/** Writes a preset in the form that the release reads. Returns what a person must check. */
export function storePreset(
  draft: Draft,
  home: Home,
  { id, metadata, rows, from, origin }: NewPreset,
): { doubts: string[]; notes: string[] } {
  const to = whereaboutsOf(home, id);
  const editor = new YamlEditor(rows);
  const doubts = from ? rebaseRows(editor, [], from, to) : [];
  if (origin) {
    const earlier = ORIGIN.exec(editor.file.text);
    const [start, end] = earlier ? [earlier.index, earlier.index + earlier[0].trimEnd().length] : [0, 0];
    editor.splice({ start, end, text: originLine(origin) + (earlier ? '' : '\n') });
  }
  if (!home.setup.release.declaresPresets) {
    draft.create(join(to.directory, COMPOSITION_FILE), bytesOf(editor.file));
    if (Object.values(metadata).some((value) => value !== undefined))
      draft.create(join(to.directory, METADATA_FILE), `${renderBlock(metadata)}\n`);
    return { doubts, notes: [] };
  }
  const plugins = verbatimList(editor.file.yaml.root as Sequence);
  const { installation, isReleaseAssumed } = home.setup;
  const isEarly = installation?.declaresPresets === false;
  // Without an installation, preset directories are the evidence of a DSH that a declaration would stop.
  const mayBeEarly = isReleaseAssumed || (!installation && home.strandedPresets.length > 0);
  const declaration = {
    id: freshId(`preset-${id}`, home.host.mount),
    name: ROLES.declaration,
    disabled: isEarly || mayBeEarly ? js(UNTIL_DECLARATIONS_EXIST) : undefined,
    config: { id, ...metadata, plugins },
  };
  draft.insert(inFile(home.host.patchPath), [{ insert: [declaration] }]);
  const notes = isEarly
    ? [t('The declaration stays off while DSH {0} is installed, and comes on with the upgrade.', installation.version)]
    : [];
  return { doubts, notes };
}
