import { derived } from '../base/memo';
import { slugOf } from '../base/slug';
import type { Instance } from '../model/rows/instance';
import { realmOf, type Mount } from '../model/rows/mount';
import { type Row } from '../model/rows/row';
import { shortName, GROUP } from '../release/catalog';
import { pathOf, type Sequence } from '../yaml/nodes';
import { verbatimItems } from '../yaml/verbatim';
import { at, type Draft } from './draft';

const idsIn = derived(({ instances }: Mount) => new Set(instances.map(({ row }) => row.id)));

/** An id that no row of the tree has. */
export function freshId(wanted: string, mount: Mount, alsoTaken: readonly string[] = []): string {
  let id = wanted;
  for (let count = 2; idsIn(mount).has(id) || alsoTaken.includes(id); count++) id = `${wanted}-${count}`;
  return id;
}

/** The id that DSH's own files would give a plugin's row. */
export function usualId(specifier: string): string {
  const name = shortName(specifier)
    .replace(/[?#].*/, '')
    .replace(/^(@[^/]+\/|[./]+)/, '')
    .replace(/^dsh-/, '')
    .replace(/\.[cm]?[jt]s$/, '');
  return slugOf(name) || 'plugin';
}

export function isolatingGroup(id: string, services: readonly string[], rows: unknown): Record<string, unknown> {
  return {
    id,
    name: GROUP,
    group: true,
    isolate: Object.fromEntries(services.map((service) => [service, true])),
    config: rows,
  };
}

/** Puts a provider in a private realm, together with the rows that use its service. */
export function isolateService(draft: Draft, mount: Mount, provider: Instance, service: string): void {
  const users = mount.instances.filter(({ needs, row }) => needs.includes(service) && !realmOf(row, service));
  const rows = [provider, ...users].map(({ row }) => row);
  // Its group comes before the row itself, since neighbours may use the service without waiting for it.
  const { lineage } = provider.row;
  const around = [...lineage.slice(1), provider.row].find((group) => rows.every((row) => row.lineage.includes(group)));
  if (around) return draft.set(at(around.node, 'isolate', service), true, ['group', 'name']);

  // A label would be simpler, but a labelled realm is shared by the whole process and breaks the preset's next mount.
  const tops = [...new Set(rows.map((row) => row.lineage.at(-1) as Row))]
    .map(({ node }) => node)
    .toSorted((a, b) => a.start - b.start);
  const list = tops[0]?.parent as Sequence;
  const group = isolatingGroup(freshId(`${usualId(service)}-realm`, mount), [service], verbatimItems(tops));
  const [first = 0] = tops.map((node) => pathOf(node).at(-1) as number);
  draft.insert(at(list), [group], first);
  for (const node of tops.toReversed()) draft.remove(at(list, list.items.indexOf(node) + 1));
}
