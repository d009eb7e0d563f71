import { unique } from '../../base/collections';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { referencesIn } from '../../model/variables';
import type { Registration } from '../../release/catalog';
import { branchesOf, type Role } from '../../schema/schema';
import { contains, pairHolding, touches, type Node, type Span } from '../../yaml/nodes';
import { spanInScalar } from '../../yaml/scalar-span';
import type { Document } from './document';
import { placeOf, type Place } from './place';

/** A name in the text that stands for something else. In prompt text, it is a variable. */
export interface Referent {
  readonly role: Role;
  readonly name: string;
  readonly at: Span;
  readonly place: Place;
}

export const keyRoleOf = ({ schema }: Place): Role | undefined =>
  schema && branchesOf(schema).find(({ keyRole }) => keyRole)?.keyRole;

export function referentAt(document: Document, node: Node, offset: number): Referent | undefined {
  if (node.kind !== 'scalar' || typeof node.value !== 'string') return undefined;
  const isKey = pairHolding(node)?.key === node;
  const place = placeOf(isKey ? (node.parent as Node) : node, document);
  const role = isKey ? keyRoleOf(place) : place.schema?.role;
  if (role !== 'prompt') return role && role !== 'gate' ? { role, name: node.value, at: node, place } : undefined;
  for (const { name, start, end } of referencesIn(node.value)) {
    const at = spanInScalar(node, start, end);
    if (name && touches(at, offset)) return { role, name, at, place };
  }
  return undefined;
}

/** The kind of registration that each role names. */
export const REGISTERED_AS: Partial<Record<Role, Registration['kind']>> = {
  service: 'service',
  tool: 'tool',
  prompt: 'variable',
  'subagent-provider': 'subagent-provider',
  'model-provider': 'model-provider',
  'search-provider': 'search-provider',
  'fetch-provider': 'fetch-provider',
  'permission-preset': 'permission-preset',
  skill: 'skill',
};

export function providersOf(
  { role, name, at }: Referent,
  mount: Mount,
  from: Instance | undefined,
): readonly Instance[] {
  if (role === 'service' && from) {
    // What `isolate` names is provided inside the row; what `inject` names, around it.
    const isolate = from.row.get('isolate');
    if (!isolate || !contains(isolate, at)) return mount.providers(name, from.row);
    const inside = mount.offering(name).filter(({ row }) => row.lineage.includes(from.row));
    return unique([...inside, ...mount.providers(name, from.row)]);
  }
  const kind = REGISTERED_AS[role];
  return kind
    ? mount
        .visible(kind)
        .filter((item) => item.name === name)
        .map(({ by }) => by)
    : [];
}
