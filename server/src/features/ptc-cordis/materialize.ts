import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { at, Draft } from '../../edits/draft';
import { MARKER_FILE, MARKER_FORMAT, OUR_NAME } from '../../edits/marker';
import { writablePatch } from '../../edits/operations/editable';
import type { Outcome, Session } from '../../edits/operations/operation';
import { deletePreset } from '../../edits/operations/presets';
import type { FileChange } from '../../edits/plan';
import { storePreset } from '../../edits/store-preset';
import type { Home } from '../../model/home/home';
import type { Node, Sequence } from '../../yaml/nodes';
import { verbatimList } from '../../yaml/verbatim';
import { derive, GIT_BASH_PLUGIN, hasWorkflowTool, PTC_CORDIS, type Derived, type Variant } from './derive';
import { declarationIn, folderIn, mark, markerIn, ownership, strandedFolder } from './ownership';

/** `foreign` has no marker of ours: it is the user's own, or the ptc-cordis plugin's. */
export type PtcCordisState = 'absent' | 'current' | 'stale' | 'modified' | 'foreign';

/** A refusal that comes with what would have changed. */
export class WouldOverwrite extends Refusal {
  constructor(
    message: string,
    readonly changes: readonly FileChange[],
  ) {
    super(message);
  }
}

export function variantIn(home: Home): Variant {
  const marker = markerIn(home);
  return { workflow: marker?.workflow !== false, gitBash: marker?.gitBash === true };
}

export function ptcCordisState(home: Home): PtcCordisState {
  const state = ownership(home);
  if (state !== 'untouched') return state;
  return pendingChanges(home).length > 0 ? 'stale' : 'current';
}

/** How the preset differs from a freshly derived one; not at all, if none can be derived. */
export function pendingChanges(home: Home, variant = variantIn(home)): FileChange[] {
  const draft = new Draft(home);
  try {
    write(draft, home, variant);
    return draft.changes;
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function write(draft: Draft, home: Home, variant: Variant): Derived {
  const derived = derive(home, variant);
  const { base, metadata, rows, files, skillsFrom } = derived;
  const folder = folderIn(home);
  const declared = declarationIn(home);
  const stranded = strandedFolder(home);
  if (stranded) draft.delete(stranded);
  draft.delete(folder);
  if (!declared) storePreset(draft, home, { id: PTC_CORDIS, metadata, rows });
  else
    draft.set(at(declared.metadata as Node), {
      id: PTC_CORDIS,
      ...metadata,
      plugins: verbatimList(rows.yaml.root as Sequence),
    });
  for (const [name, text] of Object.entries(files)) draft.create(join(folder, name), text);
  if (skillsFrom) draft.copy(skillsFrom, join(folder, 'skills'));
  const { version } = home.setup.release;
  mark(draft, draft.home, {
    managedBy: OUR_NAME,
    format: MARKER_FORMAT,
    version,
    presetId: PTC_CORDIS,
    base,
    ...variant,
  });
  return derived;
}

/** What is not given keeps the value that the preset was made with. */
export function materialize(
  session: Session,
  { remove, ...requested }: Partial<Variant> & { remove?: boolean },
): Outcome {
  const { home, draft } = session;
  const state = ownership(home);
  const current = variantIn(home);
  const variant = { workflow: requested.workflow ?? current.workflow, gitBash: requested.gitBash ?? current.gitBash };
  if (state === 'foreign')
    throw new Refusal(
      t('ptc-cordis was not made here, so it is left alone. Delete or rename it to have it made anew.'),
    );
  if (state === 'modified') {
    const changes = pendingChanges(home, variant).filter(({ path }) => !path.endsWith(MARKER_FILE));
    throw new WouldOverwrite(
      t('You have changed ptc-cordis, so it is left as it is. Delete or rename it to have it made anew.'),
      changes,
    );
  }
  if (remove) {
    if (state === 'absent') return { title: t('There is no preset "{0}".', PTC_CORDIS) };
    return deletePreset(session, declarationIn(home) ?? home.require(PTC_CORDIS));
  }
  if (home.setup.release.declaresPresets) writablePatch(session, home.host);
  const { base, isCopyOfBase } = write(draft, home, variant);
  const { version } = home.setup.release;
  const notes: string[] = [];
  if (isCopyOfBase)
    notes.push(
      t(
        'In DSH {0}, the built-in preset "{1}" has the Cordis tools; use it for new sessions. ptc-cordis is a copy of it, so that stored sessions can resume.',
        version,
        base,
      ),
    );
  if (requested.workflow !== undefined && !hasWorkflowTool(home))
    notes.push(t('DSH {0} has no workflow tool, so the workflow option has no effect.', version));
  if (variant.gitBash && !home.host.findPackage(GIT_BASH_PLUGIN))
    notes.push(t('Git Bash needs {0}, which this profile does not have.', GIT_BASH_PLUGIN));
  if (state !== 'absent') return { title: t('Refreshed ptc-cordis'), effect: 'next-session', notes };
  const warning = t('ptc-cordis is as powerful as a shell: its sessions can run any code inside DSH.');
  return { title: t('Created the preset "{0}"', PTC_CORDIS), effect: 'at-once', notes: [warning, ...notes] };
}
