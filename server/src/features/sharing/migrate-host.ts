import { t } from '@vscode/l10n';
import { sentences } from '../../base/sentences';
import { Draft } from '../../edits/draft';
import { findEntryIssues } from '../../edits/migrations';
import { createRenameIssue } from '../../edits/migrations/issue';
import type { Session } from '../../edits/operations/operation';
import { writeDefault } from '../../edits/operations/presets';
import { describeNotOffered } from '../../edits/operations/presets/default';
import {
  applyUpgrades,
  describe,
  outdatedIn,
  type Journey,
  type Pending,
  type Upgraded,
} from '../../edits/upgrade-rows';
import { ROSTER_SETTINGS, type Home } from '../../model/home/home';
import { followRenames } from '../../release/migrations';
import { getLastDirectoryRelease } from '../../release/release';
import { isOlder } from '../../release/versions';
import { get, stringOf, type Span } from '../../yaml/nodes';

/** The profile's and the home's patch, and the saved default. */
export function migrateHost({ home, draft }: Session, journey: Journey): Partial<Upgraded> {
  const installed = home.setup.installation?.version;
  if (!installed || !isOlder(installed, journey.to)) return applyUpgrades(draft, journey, outdatedInHost);
  // A preset that the installed DSH cannot read fails alone. A host row would keep DSH from starting.
  applyUpgrades(draft, { ...journey, to: installed }, outdatedInHost);
  const { applied, undecided } = applyUpgrades(new Draft(draft.home), journey, outdatedInHost);
  const waits = t('Changing it now would break DSH {0}, so migrate again after the upgrade.', installed);
  return { undecided: [...applied.map((upgrade) => sentences(describe(upgrade), waits)), ...undecided] };
}

function outdatedInHost(home: Home): Pending[] {
  const isOurs = ({ file }: Span): boolean => file.path === home.patchPath || file.path === home.host.patchPath;
  return [
    ...renamedTargets(home).filter((upgrade) => isOurs(upgrade.at)),
    ...outdatedIn(home.host.mount, home, isOurs),
    ...renamedDefault(home),
  ];
}

/** Entries that DSH would skip, because they call their row by its old id or package. */
function renamedTargets({ host }: Home): Pending[] {
  return host.composition().applications.flatMap((application) =>
    findEntryIssues(application, host).map((issue) => ({
      ...issue,
      label: String(get(application.entry, 'id')?.value),
    })),
  );
}

function renamedDefault(home: Home): Pending[] {
  const node = get(home.settings?.yaml.root, ROSTER_SETTINGS, 'default');
  if (!node || home.presetIds.includes(String(node.value))) return [];
  return home.setup.release.migrations.flatMap((change) =>
    change.kind === 'preset-renamed' && change.from === node.value
      ? { label: t('The default preset'), ...createRenameIssue(change, node, change.to, 'fails') }
      : [],
  );
}

/** Releases that declare presets keep the default elsewhere. With `only`, any other default is left behind. */
export function carryDefault(session: Session, to: string, only?: string): Partial<Upgraded> {
  const home = session.draft.homeAt(to);
  const { release } = home.setup;
  if (!release.declaresPresets || get(home.roster?.row.get('config'), 'selectedDefault')) return {};
  const saved = stringOf(home.strandedDefault) ?? session.draft.homeAt(getLastDirectoryRelease()).defaultId ?? '';
  const id = home.presetIds.includes(saved) ? saved : followRenames(release.migrations, 'preset', saved);
  if (id !== (only ?? id) || id === home.defaultId || id === 'standard' || !home.presetIds.includes(id)) return {};
  if (!home.isOffered(home.resolveAlias(id))) return { undecided: [describeNotOffered(id, release.version)] };
  writeDefault({ ...session, home }, id);
  return { notes: [t('"{0}" stays the default.', id)] };
}
