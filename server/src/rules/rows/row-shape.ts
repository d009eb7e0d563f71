import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { at, type Draft } from '../../edits/draft';
import type { Instance } from '../../model/rows/instance';
import { type Row } from '../../model/rows/row';
import { GROUP } from '../../release/catalog';
import { get, itemsOf, pairOf, pathOf, type Mapping, type Node } from '../../yaml/nodes';
import { dashOf } from '../../yaml/splices';
import { verbatimItems } from '../../yaml/verbatim';
import { markOf } from '../config/faults';
import { changeTo, removeKey, removeRow, renameKey, say } from '../fixes';
import type { Fix, Report, Rule, TreeCheck } from '../rule';
import { isDamaged } from './damage';

export const rowShape: Rule = {
  code: 'row-shape',
  about: "A row is a map with a `name`. A group's `config` is a list of rows, and only a group says `group: true`.",
  isLocal: true,
  tree(check) {
    if (check.preset) checkItems(check.preset.list, check, true);
  },
  entry: ({ entry }, check) => checkItems(get(entry, 'insert'), check, true),
  row(instance, check) {
    if (!instance.row.name) reportNameless(instance, check);
    else if (instance.row.isGroup) checkGroup(instance, check);
    else checkFlag(instance, check);
  },
};

const isFlagged = (row: Row): boolean => row.get('group')?.value === true;

/** Listing a preset looks at its disabled rows too, but only inside groups that say `group: true`. */
function isListed({ row }: Instance, { preset }: TreeCheck): boolean {
  return !!preset && row.lineage.slice(1).every(isFlagged);
}

function checkItems(list: Node | undefined, { report, failure }: TreeCheck, isFatal: boolean): void {
  for (const item of itemsOf(list)) {
    if (item.kind === 'mapping' || isDamaged(item)) continue;
    const name = typeof item.value === 'string' && item.value;
    report({
      at: markOf(item),
      severity: isFatal ? 'error' : 'hint',
      message: say(t('A row must be a map with a "name".'), failure),
      fixes: [
        name && /^[@.\w][^\s:]*$/.test(name)
          ? changeTo(item, { name }, `name: ${name}`)
          : item.value === null && removeRow(item),
      ],
    });
  }
}

function reportNameless(instance: Instance, check: TreeCheck): void {
  const { row } = instance;
  const misnamed = row.pairs.find(
    ({ name }) => /^(plugin|module|package|uses?)$/.test(name) || closest(name, ['name']),
  );
  const isGroup = row.get('config')?.kind === 'sequence' && !row.get('name');
  const isPatchEntry = row.get('insert') ?? (row.id && !row.get('name') && !misnamed && row.pairs.length > 1);
  check.report({
    at: row.get('name') ?? misnamed?.key ?? row.node.pairs[0]?.key ?? row.node,
    severity: isListed(instance, check) || instance.starts !== false ? 'error' : 'hint',
    message: say(
      t('This row needs a "name" that says which plugin to load.'),
      !!check.preset && !!isPatchEntry && !isGroup && t('A preset lists whole rows; it cannot patch others.'),
      check.failure,
    ),
    fixes: [
      misnamed && !row.get('name') && renameKey(misnamed, 'name'),
      !!check.preset && unwrap(row.node),
      isGroup && {
        title: t('Add {0}', `name: ${GROUP}`),
        apply: (draft) => draft.set(at(row.node, 'name'), GROUP, ['id']),
      },
    ],
    explains: { within: row.node },
    ...(!misnamed && !isGroup && describeSplit(row)),
  });
}

/** Puts the rows of a patch's `insert` in its place. */
function unwrap(entry: Mapping): Fix | undefined {
  const rows = itemsOf(get(entry, 'insert'));
  const apply = (draft: Draft): void => {
    draft.insert(at(entry.parent as Node), verbatimItems(rows), Number(pathOf(entry).at(-1)) + 1);
    draft.remove(at(entry));
  };
  return rows.length > 0 && entry.pairs.length === 1 ? { title: t('Remove "{0}"', 'insert:'), apply } : undefined;
}

/** One dash too many makes two rows of one: the id comes loose before it, or other keys after it. */
function describeSplit({ node }: Row): Pick<Report, 'fixes' | 'explains'> | undefined {
  const isId = node.pairs.length === 1 && pairOf(node, 'id');
  const items = itemsOf(node.parent);
  const index = Number(pathOf(node).at(-1));
  const [first, second] = isId ? [node, items[index + 1]] : [items[index - 1], node];
  if (first?.kind !== 'mapping' || second?.kind !== 'mapping') return undefined;
  if (second.pairs.some(({ name }) => name === 'id' || name === 'insert' || pairOf(first, name))) return undefined;
  const apply = (draft: Draft): void => draft.replace(node.file.span(dashOf(second), dashOf(second) + 1), ' ');
  return {
    fixes: [!first.flow && !second.flow && { title: t('Join the two rows'), apply }],
    explains: { within: node.file.span(first.start, node.end) },
  };
}

function checkFlag(instance: Instance, check: TreeCheck): void {
  const { row } = instance;
  const flag = row.pair('group');
  const hasRows = row.get('config')?.kind === 'sequence';
  // A plugin that we cannot see into may be a kind of group.
  if (!flag?.value.value || (hasRows && instance.isOpen)) return;
  const isFatal = isListed(instance, check) && isFlagged(row) && !hasRows;
  check.report({
    at: flag.key,
    severity: isFatal ? 'error' : 'warning',
    message: say(
      t('"group" is only for {0} rows.', GROUP),
      isFatal ? check.failure : t('It makes DSH ignore "disabled".'),
    ),
    fixes: [!hasRows && removeKey(flag)],
    explains: row.get('disabled') || hasRows ? { within: row.node } : undefined,
  });
}

function checkGroup(instance: Instance, check: TreeCheck): void {
  const { row } = instance;
  const config = row.pair('config');
  const isFatal = instance.starts !== false || (isListed(instance, check) && isFlagged(row));
  if (config?.value.kind === 'sequence') return checkItems(config.value, check, isFatal);
  // A patch that inserts into a group gives it a list.
  if (row.children.length > 0) return;
  const misnamed = config
    ? undefined
    : row.pairs.find(({ value, name }) => value.kind === 'sequence' && name !== 'inject');
  const wrapped = config?.value.kind === 'mapping' && get(config.value, 'name') ? [config.value.value] : undefined;
  check.report({
    at: misnamed?.key ?? (config?.value.value ? config.value : (config?.key ?? row.head)),
    severity: isFatal ? 'error' : 'hint',
    message: say(t('A group needs a list of rows under "config".'), check.failure),
    fixes: [
      misnamed && renameKey(misnamed, 'config'),
      config && wrapped && { ...changeTo(config.value, wrapped), title: t('Make it a list') },
    ],
  });
}
