import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { at, Draft } from '../../edits/draft';
import { writablePatch } from '../../edits/operations/editable';
import type { Session } from '../../edits/operations/operation';
import { rebaseRows } from '../../edits/rebase';
import { rowsAsFile, storePreset, UNTIL_DECLARATIONS_EXIST } from '../../edits/store-preset';
import { combined, upgradeRows, type Journey, type Upgraded } from '../../edits/upgrade-rows';
import { profilesIn, type Home } from '../../model/home/home';
import type { DeclaredPreset, DirectoryPreset } from '../../model/home/preset';
import { getFeatures } from '../../release/features';
import { getLastDirectoryRelease } from '../../release/release';
import { isOlder } from '../../release/versions';
import { repairForCoreYaml } from '../../yaml/core-repairs';
import { YamlEditor } from '../../yaml/editor';
import type { SourceFile } from '../../yaml/source-file';

/** Writes a folder's rows and metadata into the profile's patch. `session.home` is at the target release. */
export function declare(session: Session, folder: DirectoryPreset, journey: Journey): Upgraded {
  const { home, draft } = session;
  const { id, name, description, order, metadataPath } = folder;
  writablePatch(session, home.host);
  const { rows, ...upgraded } = upgradedRows(draft, folder, journey);
  const { doubts, notes } = storePreset(draft, home, {
    id,
    metadata: { name, description, order },
    rows,
    from: folder,
  });
  if (home.files.read(metadataPath)?.yaml.problems.length)
    doubts.push(t('{0} has a mistake, so the name and description were not carried over.', metadataPath));
  return combined([upgraded, { notes, undecided: doubts }, aboutProfile(home)]);
}

/** The folder's rows for the target release. The folder itself stays as it is. */
function upgradedRows(draft: Draft, { directory }: DirectoryPreset, journey: Journey): Upgraded & { rows: SourceFile } {
  const lastUsed = isOlder(journey.lastUsed, getLastDirectoryRelease()) ? journey.lastUsed : getLastDirectoryRelease();
  const scratch = new Draft(draft.home);
  const upgraded = upgradeRows(scratch, { ...journey, lastUsed }, (now) => now.presetAt(directory));
  const rows = rowsAsFile(scratch.home.presetAt(directory));
  return { ...upgraded, rows: getFeatures(journey.to).coreYamlParser ? repairForCoreYaml(rows, true) : rows };
}

/** A folder served every profile, and a declaration serves one. */
function aboutProfile({ roster, files, setup: { profile, directory } }: Home): Partial<Upgraded> {
  if (!roster)
    return { undecided: [t('The profile "{0}" has no preset registry, so nothing will list the preset.', profile)] };
  const hasOthers = profilesIn(files, directory).some((other) => other !== profile);
  return hasOthers ? { notes: [t('Only the profile "{0}" gets the declaration.', profile)] } : {};
}

/** A declaration that was written ahead of the upgrade: the folder may have been edited since, and the gate may be spent. */
export function revisit(draft: Draft, preset: DeclaredPreset, journey: Journey): Partial<Upgraded> {
  const { id, declaration, host, list } = preset;
  const gate = declaration.row.get('disabled');
  if (gate?.kind !== 'expression' || gate.code !== UNTIL_DECLARATIONS_EXIST) return {};
  if (host.setup.installation?.declaresPresets) draft.remove(at(gate));
  const folder = draft.homeAt(journey.to).strandedPresets.find((other) => other.id === id);
  if (folder?.list?.kind !== 'sequence' || folder.file.yaml.problems.length > 0) return {};
  const editor = new YamlEditor(upgradedRows(draft, folder, journey).rows);
  rebaseRows(editor, [], folder, preset);
  if (isDeepStrictEqual(editor.file.yaml.root?.value, list?.value)) return {};
  return {
    undecided: [
      t(
        "The rows in {0} differ from the declaration. To take the folder's, remove the declaration and migrate again.",
        folder.directory,
      ),
    ],
  };
}
