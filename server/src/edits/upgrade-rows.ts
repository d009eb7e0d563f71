import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { unique } from '../base/collections';
import type { Files } from '../model/files';
import type { Home } from '../model/home/home';
import type { Preset } from '../model/home/preset';
import type { Mount } from '../model/rows/mount';
import { shortName } from '../release/catalog';
import { type Migration, type MigrationOf, listMigrations } from '../release/migrations';
import { isOlder } from '../release/versions';
import { get, pathOf, type Node, type Span } from '../yaml/nodes';
import { at, type Draft } from './draft';
import { freshId, usualId } from './isolate';
import { findRowIssues, type MigrationIssue } from './migrations';

export interface Journey {
  /** Changes up to this release are taken as made. Without it, the text itself shows what is outdated. */
  readonly from?: string;
  readonly to: string;
  /** The release that the rows were last used with, as far as we know. */
  readonly lastUsed: string;
}

export interface Upgraded {
  readonly notes: readonly string[];
  readonly undecided: readonly string[];
}

export const combined = (parts: readonly Partial<Upgraded>[]): Upgraded => ({
  notes: unique(parts.flatMap(({ notes }) => notes ?? [])),
  undecided: unique(parts.flatMap(({ undecided }) => undecided ?? [])),
});

/** An upgrade, and the row or entry that it is about. */
export type Pending = MigrationIssue & { readonly label: string };

export function outdatedIn(mount: Mount, home: Home, isOurs: (span: Span) => boolean = () => true): Pending[] {
  return mount.instances.flatMap((instance) =>
    findRowIssues(instance, mount, home)
      .filter((upgrade) => isOurs(upgrade.at))
      .map((upgrade) => ({ ...upgrade, label: instance.row.label })),
  );
}

/** Applies every upgrade that has one right answer. Each moves the text, so `find` looks again after it. */
export function applyUpgrades(
  draft: Draft,
  { from, to }: Omit<Journey, 'lastUsed'>,
  find: (home: Home) => Pending[],
): { applied: Pending[]; undecided: string[] } {
  const migrations = listMigrations(to, from);
  const applied: Pending[] = [];
  for (;;) {
    const found = find(draft.homeAt(to)).filter(({ migration }) => migrations.includes(migration));
    // A fix that left its file as it was would be tried for ever.
    const next = found.find(
      ({ fix, at: span }) => fix && !fix.isGuess && !applied.some((other) => other.at.file.text === span.file.text),
    );
    if (!next) return { applied, undecided: found.filter(({ impact }) => impact !== 'still-works').map(describe) };
    next.fix?.apply(draft);
    applied.push(next);
  }
}

export const describe = ({ label, message }: Pending): string => `${label}: ${message}`;

/** Brings a preset's rows up to a release, where they are. `find` gives the preset as the draft has it by now. */
export function upgradeRows(draft: Draft, journey: Journey, find: (home: Home) => Preset): Upgraded {
  const { from, to, lastUsed } = journey;
  const { applied, undecided } = applyUpgrades(draft, journey, (home) => outdatedIn(find(home).mount, home));
  // Rows that the release last used could not read were written before it, and may be of any age.
  const isOlderStill = applied.some(({ migration }) => !isOlder(lastUsed, migration.since));
  const { mount } = find(draft.homeAt(to));
  const quiet = listMigrations(to, from ?? (isOlderStill ? undefined : lastUsed));
  return combined([{ undecided }, ...quiet.map((change) => quietChange(change, mount, draft))]);
}

/** A change that no row shows as a mistake, though the preset would behave differently. */
function quietChange(change: Migration, mount: Mount, draft: Draft): Partial<Upgraded> {
  const { since } = change;
  switch (change.kind) {
    case 'row-needed':
      return addNeededRow(change, mount, draft);
    case 'default-changed': {
      const { key, plugin, was } = change;
      const relies = mount.withName(plugin).some(({ row }) => !get(row.get('config'), key));
      const note = t(
        'From DSH {0}, "{1}" of {2} no longer defaults to {3}. Set it if you rely on that.',
        since,
        key,
        shortName(plugin),
        String(was),
      );
      return relies ? { notes: [note] } : {};
    }
    case 'tools-changed': {
      const { plugin, successor, from } = change;
      if (!successor || mount.withName(plugin).length === 0 || hasRow(mount, successor)) return {};
      return {
        notes: [
          t(
            'From DSH {0}, {1} lacks {2}. Add {3} for that job.',
            since,
            shortName(plugin),
            from.join(', '),
            shortName(successor),
          ),
        ],
      };
    }
    case 'section-renamed':
    case 'service-renamed':
      return { undecided: staleInCode(change, mount, draft) };
    default:
      return {};
  }
}

const hasRow = (mount: Mount, plugin: string): boolean => mount.instances.some(({ row }) => row.name === plugin);

function addNeededRow({ plugin, beside }: MigrationOf<'row-needed'>, mount: Mount, draft: Draft): Partial<Upgraded> {
  const node = mount.withName(beside)[0]?.row.node;
  if (!node || hasRow(mount, plugin)) return {};
  // After it, because the comment above a row is about that row.
  const index = (pathOf(node).at(-1) as number) + 1;
  draft.insert(at(node.parent as Node), [{ id: freshId(usualId(plugin), mount), name: plugin }], index);
  return { notes: [t('Added {0}, which the host no longer runs for every preset.', shortName(plugin))] };
}

/** The preset's own plugins are code, which we do not rewrite. */
function staleInCode(change: MigrationOf<'section-renamed' | 'service-renamed'>, mount: Mount, files: Files): string[] {
  const [to = ''] = [change.to].flat();
  const isStale = (text = ''): boolean => new RegExp(`\\b${change.from}(?![\\w-])`).test(text) && !text.includes(to);
  return mount.running.flatMap(({ module: { kind, path } }) =>
    kind === 'file' && path && isStale(files.read(path)?.text)
      ? t('{0} uses "{1}", which DSH {2} renamed to "{3}".', basename(path), change.from, change.since, to)
      : [],
  );
}
