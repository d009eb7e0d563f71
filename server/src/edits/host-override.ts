import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import type { Host } from '../model/home/host';
import type { Layer } from '../model/rows/composition';
import type { Row } from '../model/rows/row';
import { get, itemsOf, type Node } from '../yaml/nodes';
import { at, inFile, type Address, type Draft } from './draft';
import { restatedConfig } from './restate';

/** The profile's last entry for a row, as DSH's own editors choose it; a new one is added if there is none. */
export function overrideOf(draft: Draft, host: Host, row: Row, key: string, withName = false): Address {
  const late = [row.node, row.get(key)].find((node) => ['home', 'overlay'].includes(originOf(host, node) ?? ''));
  if (late) throw new Refusal(t('{0} sets this after the profile does. Change it there.', late.file.path));
  if (!isAddressable(host, row))
    throw new Refusal(t('A patch cannot reach the row "{0}": it needs an id of its own.', row.label));
  const entry = row.overrides.findLast(({ file }) => file.path === host.patchPath);
  if (entry) return at(entry, key);
  const index = itemsOf(draft.read(host.patchPath)?.yaml.root).length;
  draft.insert(inFile(host.patchPath), [{ id: row.get('id')?.value, name: withName ? row.name : undefined }]);
  return inFile(host.patchPath, index, key);
}

const originOf = (host: Host, node: Node | undefined): Layer['origin'] | undefined =>
  node && host.composition().layerOf(node.file)?.origin;

const isAddressable = (host: Host, row: Row): boolean => host.composition().byId.get(row.get('id')?.value) === row;

/** Where to write a host row's `disabled` so that it takes effect. */
export function switchOf(draft: Draft, host: Host, row: Row): Address {
  const holder = row.get('disabled')?.parent ?? row.node;
  const origin = originOf(host, holder);
  // An override in the profile reaches neither the home's patch, which comes later, nor a row without an id.
  const isInPlace = origin === 'home' || (origin === 'profile' && !isAddressable(host, row));
  return isInPlace ? at(holder, 'disabled') : overrideOf(draft, host, row, 'disabled');
}

/** The config of a host row that is in force, where the user may edit it. A shipped one is first restated in the profile. */
export function liveConfigOf(draft: Draft, host: Host, row: Row): Address {
  const config = row.get('config');
  const origin = originOf(host, config ?? row.node);
  if (origin !== 'shipped' && origin !== 'bundle') return config ? at(config) : at(row.node, 'config');
  if (config && !config.file.path && JSON.stringify(config.value).includes('__jsExpr')) {
    throw new Refusal(t('The config of "{0}" can be restated only from an installed DSH.', row.label));
  }
  const address = overrideOf(draft, host, row, 'config');
  draft.set(address, config?.kind === 'mapping' ? restatedConfig(row) : (config?.value ?? {}));
  return address;
}

/** Removes a row that the user inserted, the entries that change it, and an `insert` that it leaves empty. */
export function removeHostRow(draft: Draft, row: Pick<Row, 'node' | 'overrides'>): void {
  const list = row.node.parent;
  const isAlone = itemsOf(list).length === 1 && get(list?.parent, 'insert') === list;
  const doomed: Node[] = [isAlone ? (list?.parent as Node) : row.node, ...row.overrides];
  for (const node of doomed.toSorted((a, b) => b.start - a.start)) draft.remove(at(node));
}
