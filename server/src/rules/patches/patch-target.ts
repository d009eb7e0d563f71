import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { derived, memo } from '../../base/memo';
import { at, type Draft } from '../../edits/draft';
import type { Home } from '../../model/home/home';
import type { Application } from '../../model/rows/composition';
import type { Mount } from '../../model/rows/mount';
import { flatten, type Row } from '../../model/rows/row';
import { findLaterAddition, findRemoval } from '../../release/history';
import { get, itemsOf, pairOf, pathOf, stringOf, type Mapping, type Node } from '../../yaml/nodes';
import { verbatimItems } from '../../yaml/verbatim';
import { changeTo, didYouMean, guess, removeKey, removeRow, say } from '../fixes';
import type { Fix, Report, Rule, TreeCheck } from '../rule';

type Description = Omit<Report, 'severity'> & Partial<Report>;

export const patchTarget: Rule = {
  code: 'patch-target',
  about:
    'DSH silently skips an entry that has no `id`, names no row of an earlier layer, has a `name` that does not match, or inserts into a row that is not a group. Rows inside presets are out of reach.',
  entry(application, check) {
    const description = describe(application, check);
    if (description) check.report({ severity: 'warning', ...description });
  },
};

const rowsByName = derived((mount: Mount) => Map.groupBy(mount.instances, ({ row }) => row.name));

/** The first preset that has a row of each id. */
const presetsByRowId = derived((home: Home) =>
  memo(
    () =>
      new Map(
        home
          .listRegisteredPresets(home.host)
          .toReversed()
          .flatMap((preset) => flatten(preset.rows()).map(({ id }) => [id, preset] as const)),
      ),
  ),
);

function describe({ outcome, entry, target }: Application, check: TreeCheck): Description | undefined {
  const skipped = t('DSH silently skips this entry.');
  const related = target && [{ at: target.head, message: t("The host's row") }];
  switch (outcome) {
    case 'no-id':
      return noId(entry, skipped, check);
    case 'name-mismatch': {
      const name = pairOf(entry, 'name');
      const message = say(
        t('The row loads {0}, and "name" cannot swap it.', target?.name ?? ''),
        skipped,
        t('Disable that row and insert another.'),
      );
      const isTypo = !!closest(String(name?.value.value).replace('@deepseek-ai/', ''), [
        (target?.name ?? '').replace('@deepseek-ai/', ''),
      ]);
      return (
        name && {
          at: name.value,
          message,
          related,
          fixes: [{ ...changeTo(name.value, target?.name), isGuess: !isTypo }],
        }
      );
    }
    case 'not-a-group': {
      const id = pairOf(entry, 'id');
      const problem = target?.isGroup
        ? t('The group "{0}" lacks "group: true".', target.label)
        : t('"{0}" is not a group.', target?.label ?? '');
      return (
        id && {
          at: id.value,
          message: say(problem, skipped),
          related,
          fixes: [target?.isGroup ? guess(removeKey(id)) : removeKey(id)],
        }
      );
    }
    case 'no-target':
      return noTarget(entry, skipped, check);
    default:
      return undefined;
  }
}

function noId(entry: Mapping, skipped: string, { mount }: TreeCheck): Description {
  const key = entry.pairs[0]?.key ?? entry;
  if (get(entry, 'insert'))
    return {
      at: key,
      message: say(t('"insert" is empty; its rows must be indented under it.'), skipped),
      ...adopting(entry),
    };
  const [only, other] =
    rowsByName(mount)
      .get(stringOf(get(entry, 'name')))
      ?.filter(({ row }) => row.id) ?? [];
  const addId = (draft: Draft): void => draft.set(at(entry, 'id'), only?.row.id);
  return {
    at: key,
    message: say(t('An entry needs the "id" of a row to change, or "insert" to add rows.'), skipped),
    fixes: [
      only?.enabled && !other && { title: t('Add {0}', `id: ${only.row.label}`), apply: addId },
      wrapInInsert(entry),
    ],
  };
}

/** Takes the rows that follow an empty `insert` for its own. */
function adopting(entry: Mapping): Pick<Report, 'fixes' | 'explains'> {
  const index = Number(pathOf(entry).at(-1));
  const following = itemsOf(entry.parent).slice(index + 1);
  const end = following.findIndex((item) => !get(item, 'name') || get(item, 'insert'));
  const rows = end < 0 ? following : following.slice(0, end);
  const last = rows.at(-1);
  if (!last) return {};
  const apply = (draft: Draft): void => {
    draft.set(at(entry, 'insert'), verbatimItems(rows));
    for (const row of rows.toReversed()) draft.remove(at(row));
  };
  return {
    fixes: [{ title: t('Indent the rows under it'), apply }],
    explains: { within: entry.file.span(entry.start, last.end), rules: ['patch-target'] },
  };
}

function noTarget(entry: Mapping, skipped: string, { home, host, mount }: TreeCheck): Description {
  const node = get(entry, 'id') as Node;
  const id = String(node.value);
  const { byId } = host.composition();
  const later = byId.get(id);
  if (later)
    return {
      at: node,
      message: say(t('"{0}" is inserted only after this entry.', id), skipped),
      related: [{ at: later.head, message: t('Inserted here') }],
    };
  const owner = presetsByRowId(home)().get(id);
  if (owner && !findRemoval('row', id, home.setup.release.version))
    return {
      at: node,
      message: say(
        t('"{0}" is a row of the preset "{1}", and patches do not reach into presets.', id, owner.id),
        skipped,
      ),
    };

  const { version, approximatedBy } = home.setup.release;
  const addedIn = findLaterAddition('row', id, version);
  if (addedIn) {
    const message = t('The row "{0}" comes with DSH {1}. Until then this entry is skipped.', id, addedIn);
    return { at: node, severity: 'information', message };
  }
  const removedIn = findRemoval('row', id, version);
  if (removedIn) {
    const message = say(t('DSH {0} removed the row "{1}".', removedIn, id), skipped);
    // An entry that only turns the row off has nothing left to do.
    const isSpent = entry.pairs.every(
      ({ name, value }) => name === 'id' || name === 'name' || (name === 'disabled' && value.value === true),
    );
    return { at: node, message, fixes: [{ ...removeRow(entry), title: t('Remove the entry'), isGuess: !isSpent }] };
  }

  const isThere = (row: Row | undefined): boolean =>
    !!row && (row.node.file !== node.file || row.node.start < node.start);
  function* ids(): Iterable<string> {
    for (const row of byId.values()) if (isThere(row)) yield row.label;
  }
  const declaration = home.declaredIn(host).find((preset) => preset.id === id)?.declaration.row.id;
  const byName = (rowsByName(mount).get(id) ?? rowsByName(mount).get(`@deepseek-ai/${id}`))?.[0]?.row.id;
  const meant =
    [declaration, id.split(/[:/.]/).at(-1), byName].find((other) => other && isThere(byId.get(other))) ??
    closest(id, ids());
  const isNewRow = !meant && !!get(entry, 'name');
  // The row may well exist in the profile or release that the patch is meant for.
  const isSure =
    meant ||
    isNewRow ||
    (!host.candidate && !mount.isPartial && (host.isExact || (!approximatedBy && !home.setup.isReleaseAssumed)));
  return {
    at: node,
    severity: isSure ? 'warning' : 'information',
    message: say(
      t('The profile "{0}" has no row "{1}".', host.profile, id),
      skipped,
      isNewRow ? t('To add a row, put it under "insert".') : didYouMean(meant),
    ),
    fixes: [meant ? changeTo(node, meant) : wrapInInsert(entry)],
  };
}

function wrapInInsert(entry: Mapping): Fix | undefined {
  const apply = (draft: Draft): void => draft.set(at(entry), { insert: verbatimItems([entry]) });
  return get(entry, 'name') && !get(entry, 'insert') ? { title: t('Put it under "insert"'), apply } : undefined;
}
