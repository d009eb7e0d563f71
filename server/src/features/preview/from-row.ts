import { derived } from '../../base/memo';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { locate } from '../location';
import type { FromRow } from './types';

const ownRows = derived((mount: Mount) => new Set(mount.instances));

export function fromRow(instance: Instance, mount: Mount): FromRow {
  return { row: instance.row.label, isOnHost: !ownRows(mount).has(instance), at: locate(instance.row.head) };
}
