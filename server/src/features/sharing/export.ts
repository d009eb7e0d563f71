import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { slugOf } from '../../base/slug';
import { Draft } from '../../edits/draft';
import type { Outcome, Session } from '../../edits/operations/operation';
import { bytesOf } from '../../edits/plan';
import { rebaseRows } from '../../edits/rebase';
import { rowsAsFile } from '../../edits/store-preset';
import { upgradeRows } from '../../edits/upgrade-rows';
import type { Home } from '../../model/home/home';
import { PATCH_FILE } from '../../model/home/host';
import { COMPOSITION_FILE, DirectoryPreset, METADATA_FILE, type Preset } from '../../model/home/preset';
import { ROLES } from '../../release/roles';
import { DEFAULT_RELEASE } from '../../release/versions';
import { YamlEditor } from '../../yaml/editor';
import type { Sequence } from '../../yaml/nodes';
import { renderBlock } from '../../yaml/render';
import { verbatimList } from '../../yaml/verbatim';
import { packArchive } from './archive';
import { shareable } from './shareable';

export function exportArchive(session: Session, { preset: key, file }: { preset: string; file: string }): Outcome {
  const { home, draft, ask } = session;
  const preset = home.require(key);
  const { id, name, description, order, directory } = preset;
  const { assets, notes } = shareable(session, preset, file);
  // In the archive, the rows lie beside the preset's files.
  const editor = new YamlEditor(rowsAsFile(preset));
  rebaseRows(editor, [], preset, { baseDirectory: directory, directory });
  const files = [{ name: COMPOSITION_FILE, data: bytesOf(editor.file), mode: 0o644 }, ...assets];
  const hasMetadata = [name, description, order].some((value) => value !== undefined);
  if (hasMetadata && !assets.some((asset) => asset.name === METADATA_FILE))
    files.push({
      name: METADATA_FILE,
      data: Buffer.from(`${renderBlock({ name, description, order })}\n`),
      mode: 0o644,
    });
  const manifest = {
    id,
    name: name ?? id,
    description: description ?? '',
    sourceDshVersion: home.setup.release.version,
    exportedAt: new Date().toISOString(),
  };
  const archive = packArchive({ manifest, files });
  if (home.files.kind(file) === 'directory')
    throw new Refusal(t('{0} is a folder. Name a file, such as {1}.', file, `${id}.dshpreset`));
  if (home.files.kind(file) === 'file') {
    ask({
      id: 'overwrite',
      message: t('{0} already exists.', file),
      choices: [{ answer: 'overwrite', label: t('Overwrite') }],
    });
    draft.delete(file);
  }
  draft.create(file, archive);
  return { title: t('Exported "{0}" to {1}', id, file), notes };
}

/** A package that `dsh plugin add` installs into a profile, for releases that declare presets. */
export function exportBundle(session: Session, { preset: key, folder }: { preset: string; folder: string }): Outcome {
  const { home, draft } = session;
  const { release } = home.setup;
  const original = home.require(key);
  const { id, name, description, order } = original;
  if (release.shippedIds.includes(id) || home.setup.at(DEFAULT_RELEASE).release.shippedIds.includes(id))
    throw new Refusal(t('DSH ships a preset "{0}", and refuses a second. Export a copy with another id.', id));
  if (home.files.kind(folder) === 'file') throw new Refusal(t('{0} already exists.', folder));
  const { assets, notes } = shareable(session, original, folder);
  const to = release.declaresPresets ? release.version : DEFAULT_RELEASE;
  const scratch = new Draft(home);
  const find = (now: Home): Preset =>
    original instanceof DirectoryPreset ? now.presetAt(original.directory) : now.require(key);
  const upgraded = upgradeRows(scratch, { to, lastUsed: release.version }, find);

  const packageName = `dsh-preset-${slugOf(id) || 'export'}`;
  const editor = new YamlEditor(rowsAsFile(find(scratch.home)));
  // A declared row resolves from the profile, which is where the package gets installed.
  const baseDirectory = home.host.directory;
  const doubts = rebaseRows(editor, [], original, {
    baseDirectory,
    directory: join(baseDirectory, 'node_modules', packageName, 'preset'),
  });
  const config = { id, name, description, order, plugins: verbatimList(editor.file.yaml.root as Sequence) };
  // Without a `type`, Node tells each plugin file's kind from its syntax, as it did in the preset's folder.
  const manifest = { name: packageName, version: '0.1.0', description, dsh: { bundle: { patch: `./${PATCH_FILE}` } } };
  draft.create(join(folder, 'package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);
  draft.create(
    join(folder, PATCH_FILE),
    `${renderBlock([{ insert: [{ id: `preset-${id}`, name: ROLES.declaration, config }] }])}\n`,
  );
  for (const asset of assets.filter((item) => item.name !== METADATA_FILE))
    draft.create(join(folder, 'preset', asset.name), asset.data, asset.mode | 0o200);
  const command = `dsh plugin --profile ${home.host.profile} add "${folder}"`;
  return {
    title: t('Exported "{0}" to {1}', id, folder),
    notes: [...notes, ...upgraded.notes, t('It is written for DSH {0}. Install it with: {1}', to, command)],
    undecided: [...upgraded.undecided, ...doubts],
  };
}
