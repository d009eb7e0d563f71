import { t } from '@vscode/l10n';
import type { Home } from '../../../model/home/home';
import type { Preset } from '../../../model/home/preset';
import { followRenames } from '../../../release/migrations';
import { ROLES } from '../../../release/roles';
import { isOlder } from '../../../release/versions';
import { PRESET_ID } from '../../../schema/formats';
import { SourceFile } from '../../../yaml/source-file';
import { ensureNewPresetManifest } from '../../plugin-manifest';
import { displayDescription } from '../../shipped-description';
import { checkUnused, copyAssets, rowsAsFile, storePreset, whereaboutsOf } from '../../store-preset';
import { combined, upgradeRows, type Upgraded } from '../../upgrade-rows';
import { writablePatch } from '../editable';
import { checkName, placeOfNew, type Outcome, type Session } from '../operation';

export function createPreset(
  session: Session,
  { id, from, name }: { id: string; from?: string; name?: string },
): Outcome {
  const { home, draft } = session;
  checkName(id, PRESET_ID);
  checkUnused(home, id);
  if (home.setup.release.declaresPresets) writablePatch(session, home.host);
  const source = from === undefined ? undefined : sourceFor(session, from);
  const { directory } = whereaboutsOf(home, id);
  const promptKey = home.presetAt(directory).promptKey;
  const rows = source
    ? rowsAsFile(source)
    : new SourceFile(
        '',
        `- id: persona\n  name: '${ROLES.persona}'\n  config:\n    ${promptKey}: You are a helpful agent.\n`,
      );
  // Two entries with one name could not be told apart in DSH's picker.
  const metadata = { name: name ?? id, description: source && displayDescription(source) };
  const { doubts, notes } = storePreset(draft, home, { id, metadata, rows, from: source, origin: source?.id });
  const leftOut = source ? copyAssets(draft, source.directory, directory) : [];
  const upgraded = source?.isDshOwn ? upgradeCopy(session, id) : {};
  ensureNewPresetManifest(draft, id);
  return {
    title: t('Created the preset "{0}"', id),
    effect: 'at-once',
    reveal: placeOfNew(draft, id),
    ...combined([{ notes: [...notes, ...doubts, ...leftOut] }, upgraded]),
  };
}

/** DSH's own presets can be read only from the installation, whichever release is the target. */
function sourceFor({ home, draft }: Session, key: string): Preset {
  const { installation, release } = home.setup;
  const listed = home.find(key);
  if (listed || !installation) return listed ?? home.require(key);
  const installed = draft.homeAt(installation.version).presets();
  const isNamed = ({ id, isDshOwn }: Preset): boolean =>
    isDshOwn && [id, followRenames(release.migrations, 'preset', id)].includes(key);
  return installed.find(isNamed) ?? home.require(key);
}

/** Takes a copy of the installed DSH's rows to the target release. */
function upgradeCopy({ home, draft }: Session, id: string): Partial<Upgraded> {
  const { version: to, declaresPresets } = home.setup.release;
  const from = home.setup.installation?.version ?? to;
  if (from === to) return {};
  if (isOlder(to, from))
    return { undecided: [t('The copy has the rows of DSH {0}, and cannot be migrated back to {1}.', from, to)] };
  // A declaration that waits for the upgrade may not be listed yet.
  const copyIn = (now: Home): Preset =>
    declaresPresets
      ? (now.declaredIn(now.host).find((preset) => preset.id === id) as Preset)
      : now.presetAt(whereaboutsOf(now, id).directory);
  return upgradeRows(draft, { from, to, lastUsed: from }, copyIn);
}
