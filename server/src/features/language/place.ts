import { own } from '../../base/collections';
import { derived } from '../../base/memo';
import { isFileSpecifier } from '../../model/rows/modules';
import { isGroupName } from '../../model/rows/row';
import type { Catalog } from '../../release/catalog';
import { formats } from '../../schema/formats';
import { childOf, keysOf, object, type Schema } from '../../schema/schema';
import { get, pairHolding, stringOf, type Node } from '../../yaml/nodes';
import type { Document } from './document';
import { code } from './markdown';

/** What a value is to DSH. It depends only on the nodes above it, so it can be asked of a fragment. */
export interface Place {
  readonly schema: Schema | undefined;
  /** The row or patch entry around it, or itself. */
  readonly holder?: Node;
  /** The plugin whose config it is part of. */
  readonly plugin?: string;
}

export function placeOf(node: Node, document: Document): Place {
  const { parent } = node;
  if (!parent) return { schema: rootSchema(document) };
  const above = placeOf(parent, document);
  if (above.schema?.role === 'rows') return { schema: formats().row, holder: node };
  if (above.schema?.role === 'entries') return { schema: formats().entry, holder: node };
  const step = parent.kind === 'sequence' ? 0 : (pairHolding(node)?.name ?? '');
  if (parent !== above.holder || step !== 'config')
    return { ...above, schema: childOf(above.schema, step, parent.value) };
  const plugin = pluginOf(above, document);
  return { holder: parent, plugin, schema: plugin === undefined ? undefined : configOf(plugin, document) };
}

function configOf(plugin: string, document: Document): Schema | undefined {
  if (isGroupName(plugin)) return formats().rows;
  if (!isFileSpecifier(plugin)) return own(document.home.setup.catalog.plugins, plugin)?.config;
  return document.instances.find(({ row }) => row.name === plugin)?.module.scan?.configKeys;
}

/** The module that a row loads, or that a patch entry's target does. */
function pluginOf({ schema, holder }: Place, document: Document): string | undefined {
  const named = stringOf(get(holder, 'name'));
  return schema === formats().entry
    ? (document.host.composition().byId.get(get(holder, 'id')?.value)?.name ?? named)
    : named;
}

/** A section of `settings.yaml` overrides a plugin's config, so its keys mean what they mean there. */
const settingsSchema = derived(({ settings, plugins }: Catalog): Schema => {
  const sections = Object.entries(settings).map(([name, { schema, plugin }]) => {
    const config = keysOf(own(plugins, plugin)?.config);
    const keys = Object.entries(schema.keys ?? {}).map(([key, value]) => [key, { ...own(config, key), ...value }]);
    return [name, { ...schema, doc: code(plugin), keys: schema.keys && Object.fromEntries(keys) }];
  });
  return object(Object.fromEntries(sections));
});

function rootSchema({ role, home }: Document): Schema | undefined {
  if (role === 'settings') return settingsSchema(home.setup.catalog);
  const { rows, entries, metadata, skill } = formats();
  return {
    composition: rows,
    patch: entries,
    metadata,
    skill,
    profile: undefined,
    bundle: undefined,
    stray: undefined,
  }[role];
}
