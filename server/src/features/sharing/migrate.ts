import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { Draft } from '../../edits/draft';
import type { Outcome, Session } from '../../edits/operations/operation';
import { ensurePluginManifest } from '../../edits/plugin-manifest';
import { copyAssets, whereaboutsOf } from '../../edits/store-preset';
import { combined, upgradeRows, type Journey, type Upgraded } from '../../edits/upgrade-rows';
import { rowListOf } from '../../edits/writable';
import { Home } from '../../model/home/home';
import { DeclaredPreset, DirectoryPreset, type Preset } from '../../model/home/preset';
import { OLDEST_RELEASE, isOlder, parseVersion, requireTarget, resolveTarget } from '../../release/versions';
import { PRESET_ID } from '../../schema/formats';
import { keepingOurs } from '../ptc-cordis/ownership';
import { declare, revisit } from './declare';
import { carryDefault, migrateHost } from './migrate-host';
import { listHostErrors, newProblems } from './new-problems';
import { repairPatches } from './repair-patches';

export interface MigrateArgs {
  /** Without one, every preset of the user's, and the patches too. */
  readonly preset?: string;
  readonly to: string;
  readonly from?: string;
}

export function migrate(session: Session, args: MigrateArgs): Outcome {
  const { draft } = session;
  const installed = session.home.setup.installation?.version;
  const to = requireTarget(args.to, installed);
  // An archive may have been made with a release that has no snapshot.
  const from =
    args.from === undefined
      ? undefined
      : (resolveTarget(args.from, installed) ?? parseVersion(args.from) ?? requireTarget(args.from));
  if (from && isOlder(to, from))
    throw new Refusal(t('Migration goes forward only, and {0} is older than {1}.', to, from));
  const journey = { from, to, lastUsed: installed && isOlder(installed, to) ? installed : to };
  const home = repairPatches(session, journey, args.preset);

  const one = args.preset === undefined ? undefined : home.require(args.preset);
  const results = new Map<Preset, Upgraded>();
  const refused: string[] = [];
  for (const preset of one ? [one] : ownPresets(home)) {
    // One that cannot be migrated leaves no trace, and the rest go on.
    const attempt = new Draft(draft.home);
    try {
      const run = (): Upgraded => {
        const result = migratePreset({ ...session, draft: attempt }, preset, journey);
        const migrated = counterpart(attempt.homeAt(to), preset);
        if (migrated) ensurePluginManifest(attempt, migrated);
        return result;
      };
      results.set(preset, keepingOurs(attempt, preset, to, run));
      draft.adopt(attempt);
    } catch (error) {
      if (one || !(error instanceof Refusal)) throw error;
      refused.push(`${preset.id}: ${error.message}`);
    }
  }
  const ofHost = [one ? {} : migrateHost(session, journey), carryDefault(session, to, one?.id)];

  const before = new Draft(home).homeAt(from ?? (journey.lastUsed === to ? OLDEST_RELEASE : journey.lastUsed));
  const after = new Home({ ...draft.homeAt(to).setup, isReleaseAssumed: false });
  const ofPresets = [...results].map(([preset, { notes, undecided }]) => {
    const problems = newProblems(
      preset instanceof DirectoryPreset ? [before, before.presetAt(preset.directory)] : [home, preset],
      [after, counterpart(after, preset) ?? preset],
    ).filter((line) => !isReported(line, undecided));
    return { notes, undecided: [...undecided, ...problems].map((line) => (one ? line : `${preset.id}: ${line}`)) };
  });
  const pending = ofHost.flatMap(({ undecided = [] }) => undecided);
  const hostErrors = one ? [] : listHostErrors(after).filter((line) => !isReported(line, pending));
  return {
    title: one ? t('Migrated "{0}" to DSH {1}', one.id, to) : t('Migrated the presets to DSH {0}', to),
    ...combined([...ofPresets, { undecided: refused }, ...ofHost, { undecided: hostErrors }]),
  };
}

/** Whether one of `lines`, which start with a row's label, already gives the message of `problem`. */
const isReported = (problem: string, lines: readonly string[]): boolean =>
  lines.some((line) => problem.includes(line.replace(/^.*?: /, '')) || line.includes(problem));

/** A folder that has been declared is the same preset as its declaration. */
function ownPresets(home: Home): Preset[] {
  const listed = home.presets().filter(({ isShipped }) => !isShipped);
  return [...listed, ...home.strandedPresets.filter(({ id }) => !listed.some((preset) => preset.id === id))];
}

/** The same preset in another release's home. */
function counterpart(home: Home, preset: Preset): Preset | undefined {
  if (!home.setup.release.declaresPresets) return home.presetAt(preset.directory);
  const host = preset instanceof DeclaredPreset ? home.hostFor(preset.file.path) : home.host;
  return home.declaredIn(host).find(({ id }) => id === preset.id);
}

function migratePreset(session: Session, preset: Preset, journey: Journey): Upgraded {
  const { draft } = session;
  const { id } = preset;
  const { to, lastUsed } = journey;
  const target = draft.homeAt(to);
  const { declaresPresets, shippedIds } = target.setup.release;
  if (preset.isShipped) throw new Refusal(t('"{0}" is shipped with DSH, which upgrades it itself.', id));
  rowListOf(preset);
  if (preset instanceof DeclaredPreset && !declaresPresets)
    throw new Refusal(t('DSH {0} has no declared presets. Export the preset, and import it there.', to));
  const existing = counterpart(target, preset);
  if (preset instanceof DirectoryPreset && ((preset.isInHome && shippedIds.includes(id)) || existing?.isShipped))
    throw new Refusal(
      t('With DSH {0}, the id "{1}" belongs to a shipped preset. Give yours another id first.', to, id),
    );
  if (!existing) return moveIntoProfile({ ...session, home: target }, preset as DirectoryPreset, journey);

  const upgraded = upgradeRows(draft, journey, (home) => counterpart(home, preset) as Preset);
  const isAhead = lastUsed !== to && draft.changes.length > 0;
  const now = counterpart(draft.homeAt(to), preset);
  const ahead = t('The result is for DSH {0}, and may not load in {1}, which is installed.', to, lastUsed);
  return combined([
    upgraded,
    isAhead ? { notes: [ahead] } : {},
    now instanceof DeclaredPreset ? revisit(draft, now, journey) : {},
  ]);
}

function moveIntoProfile(session: Session, folder: DirectoryPreset, journey: Journey): Upgraded {
  const { id, directory } = folder;
  if (!PRESET_ID.test(id))
    throw new Refusal(t('The folder name "{0}" may hold only lower-case letters, digits and hyphens.', id));
  const declared = declare(session, folder, journey);
  const undecided = copyAssets(session.draft, directory, whereaboutsOf(session.home, id).directory);
  return combined([declared, { notes: [t('The old folder stays until you remove it.')], undecided }]);
}
