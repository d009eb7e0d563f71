import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { freshId } from '../../edits/isolate';
import type { Instance } from '../../model/rows/instance';
import { realmOf, type Mount } from '../../model/rows/mount';
import { sharingIds, survivorOf } from '../../model/rows/shared-ids';
import { servicesOf } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { faultsOf, isFatal } from '../../schema/faults';
import type { Node } from '../../yaml/nodes';
import { changeTo, removeRow, say } from '../fixes';
import type { Report, Rule, TreeCheck } from '../rule';

export const duplicateId: Rule = {
  code: 'duplicate-id',
  about:
    'Ids share one table for a whole preset, and for the whole host. Up to 0.1.5 equal siblings fail, even if one is disabled; in later releases the last replaces the others. Equal ids in different groups make one row vanish; if they lie at different depths, which one depends on the Node that runs DSH. A row with the id of a group around it freezes DSH.',
  tree(check) {
    for (const twins of sharingIds(check.mount.instances)) {
      const firsts = new Map(twins.toReversed().map((twin) => [twin.parent, twin]));
      for (const [index, instance] of twins.entries()) {
        const sibling = firsts.get(instance.parent);
        const twin = groupWithIdOf(instance) ?? (sibling === instance ? twins[0] : sibling);
        if (twin && index > 0) check.report(describe(instance, twin, index, check));
      }
    }
  },
};

function groupWithIdOf({ row, parent }: Instance): Instance | undefined {
  while (parent && parent.row.id !== row.id) parent = parent.parent;
  return parent;
}

function describe(instance: Instance, twin: Instance, index: number, check: TreeCheck): Report {
  const { row } = instance;
  const node = row.get('id') as Node;
  const id = freshId(`${row.id}-${index + 1}`, check.mount);
  const isCopy = isDeepStrictEqual(row.node.value, twin.row.node.value);
  const shared = {
    at: row.node.aliasOf ? row.node : node,
    severity: 'error',
    related: [{ at: twin.row.get('id') as Node, message: t('The other row with this id') }],
    fixes: [isCopy ? { ...removeRow(row.node), isGuess: twin.parent !== instance.parent } : changeTo(node, id)],
    explains: isCopy ? { within: row.node } : undefined,
  } as const;
  if (row.lineage.includes(twin.row)) {
    const message = t(
      'This row has the id of a group around it, which freezes the whole DSH process. Give it another.',
    );
    return { ...shared, message };
  }
  // The loader compares siblings before it turns their ids into text.
  if (twin.parent !== instance.parent || twin.row.get('id')?.value !== node.value)
    return { ...shared, ...describeLoss(instance, twin, check) };
  if (check.mount.environment.features.lastSiblingWins)
    return { ...shared, ...describeReplacement(instance, twin, isCopy, check) };
  if (check.preset || twin.row.node.file === node.file)
    return { ...shared, message: say(t('The id "{0}" is used twice.', row.label), check.failure) };
  return {
    ...shared,
    fixes: twin.row.name === row.name && !isCopy ? [] : shared.fixes,
    explains: { within: row.node },
    message: say(
      t('The host already has a row "{0}".', row.label),
      check.failure,
      t('To change that row, write an entry with its id outside "insert".'),
    ),
  };
}

function describeReplacement(
  { row }: Instance,
  twin: Instance,
  isCopy: boolean,
  { preset }: TreeCheck,
): Pick<Report, 'severity' | 'message'> & Partial<Report> {
  const isHostRow = !preset && twin.row.node.file !== row.node.file;
  const isSamePlugin = twin.row.name === row.name && row.name !== ROLES.declaration;
  return {
    // Restating a host row with its own plugin loses at most its config, and bundles do it on purpose.
    severity: twin.enabled === false || isCopy || (isHostRow && isSamePlugin) ? 'information' : 'warning',
    message: say(
      t('The id "{0}" is used twice, so this row silently replaces the earlier one.', row.label),
      isHostRow && t('To change that row, write an entry with its id outside "insert".'),
    ),
    explains: undefined,
    ...(isHostRow && isSamePlugin && !isCopy && { fixes: [] }),
  };
}

function describeLoss(
  instance: Instance,
  twin: Instance,
  { mount, failure }: TreeCheck,
): Pick<Report, 'severity' | 'message' | 'isFinal'> {
  const { plugin, config } = survivorOf([twin, instance], 'slow') ?? {};
  const { label } = instance.row;
  const isMixedUp = !!plugin?.enabled && !!config && plugin !== config && failsAs(plugin, config, mount);
  const dependsOnNode = !mount.environment.features.lastSiblingWins && plugin !== survivorOf([twin, instance])?.plugin;
  if (isMixedUp && !dependsOnNode) {
    const problem = t(
      'A row in another group also has the id "{0}", so one plugin gets the config and the place of the other.',
      label,
    );
    return { severity: 'error', message: say(problem, failure) };
  }
  return {
    severity: twin.enabled === false && instance.enabled === false ? 'hint' : 'warning',
    message: t(
      'A row in another group also has the id "{0}", so DSH silently drops one of them. Give it another.',
      label,
    ),
    // What the loss breaks makes this an error only if the other outcome fails too.
    isFinal: dependsOnNode && !isMixedUp,
  };
}

/** Whether one row's plugin fails with the config of another row, or among that row's realms. */
function failsAs({ plugin, registers, row: home }: Instance, { row, given, enabled }: Instance, mount: Mount): boolean {
  const written = row.isGroup ? row.get('config')?.value : given;
  const losesRealm = (service: string): boolean => !!realmOf(home, service) && !realmOf(row, service);
  const leaks = !!mount.host && servicesOf({ registers }).some(losesRealm);
  const starves = plugin?.inject.some((name) => losesRealm(name) && mount.providers(name, row).length === 0);
  // DSH does not audit a row that is off.
  return (!!plugin?.config && faultsOf(written, plugin.config).some(isFatal)) || leaks || (!!enabled && !!starves);
}
