import type { Host } from '../../model/home/host';
import type { Application } from '../../model/rows/composition';
import { followRenames } from '../../release/migrations';
import { get, stringOf } from '../../yaml/nodes';
import { createRenameIssue, type MigrationIssue } from './issue';

/** Why DSH skips a patch entry, if that is because it calls its row by an earlier id or package. */
export function findEntryIssues({ entry, outcome, target }: Application, host: Host): MigrationIssue[] {
  const { migrations } = host.setup.release;
  const node = get(entry, outcome === 'no-target' ? 'id' : 'name');
  const written = stringOf(node);
  if (!node || written === undefined) return [];
  if (outcome === 'no-target') {
    const id = followRenames(migrations, 'row', written);
    const migration = migrations.find((item) => item.kind === 'plugin-renamed' && item.rowId?.[0] === written);
    return migration && host.composition().byId.has(id) ? [createRenameIssue(migration, node, id, 'is-lost')] : [];
  }
  const migration = migrations.find((item) =>
    item.kind === 'row-plugin-changed'
      ? item.row === target?.id && item.from === written && item.to === target.name
      : item.kind === 'plugin-renamed' &&
        item.plugin === written &&
        followRenames(migrations, 'plugin', written) === target?.name,
  );
  return outcome === 'name-mismatch' && migration && target?.name
    ? [createRenameIssue(migration, node, target.name, 'is-lost')]
    : [];
}
