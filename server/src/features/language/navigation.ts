import { isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { Refusal } from '../../base/refusal';
import { at, type Draft } from '../../edits/draft';
import { profilesIn } from '../../model/home/home';
import type { Host } from '../../model/home/host';
import { isFileSpecifier } from '../../model/rows/modules';
import type { Row } from '../../model/rows/row';
import { get, nodeAt, pairHolding, type Node, type Span } from '../../yaml/nodes';
import { SourceFile } from '../../yaml/source-file';
import { definitionOf, promptReferences, promptRenaming, shelfFor } from '../prompt-profiles/language';
import type { Document } from './document';
import { placeOf } from './place';
import { providersOf, referentAt } from './referents';

const startOf = (path: string): Span => new SourceFile(path, '').span(0, 0);

export function definitions(document: Document, offset: number): Span[] {
  const { home, host, file } = document;
  const node = nodeAt(file.yaml.root, offset);
  if (node?.aliasOf) return [node.aliasOf];
  const referent = node && referentAt(document, node, offset);
  if (!referent) return [];
  const { role, name, place } = referent;
  const mount = document.mountAt(offset);
  const instance = document.instanceOf(place.holder);
  if (role === 'target') return [host.composition().byId.get(name)?.get('id') ?? []].flat();
  const entry = shelfFor(document, role)?.get(name);
  if (entry) return [definitionOf(entry)];
  if (role === 'preset') return [home.preset(name)?.head ?? []].flat();
  if (role !== 'module') return providersOf(referent, mount, instance).map(({ row }) => row.head);

  const path = instance?.module.path ?? host.resolvePackageFile(name);
  // The host's services are the same for every row; a provider in the same tree is what the author arranged.
  const providers =
    instance?.needs
      .flatMap((service) => mount.providers(service, instance.row))
      .filter((provider) => mount.instances.includes(provider)) ?? [];
  return [
    ...(path && home.files.kind(path) === 'file' ? [startOf(path)] : []),
    ...providers.map(({ row }) => row.head),
  ];
}

/** The row whose id, in its own map or in a patch entry, is at this offset. */
function rowNamedAt(document: Document, offset: number): { row: Row; id: Node; isOnHost: boolean } | undefined {
  const id = nodeAt(document.file.yaml.root, offset);
  const holder = id?.parent;
  if (
    !id ||
    !holder ||
    get(holder, 'id') !== id ||
    pairHolding(id)?.value !== id ||
    placeOf(holder, document).holder !== holder
  )
    return undefined;
  const onHost = document.role === 'patch' ? document.host.composition() : undefined;
  const row = onHost?.applications.find(({ entry }) => entry === holder)?.target ?? document.instanceOf(holder)?.row;
  return row && { row, id, isOnHost: !!onHost && !!document.host.mount.instanceOf(row) };
}

/** Every id that names a host row, in every profile that has that row. */
function mentionsOf(row: Row, document: Document): Node[] {
  const { home } = document;
  const hosts: Host[] = unique([document.host, ...profilesIn(home.files, home.setup.directory).map(home.hostOf)]);
  const entries = hosts.flatMap((host) =>
    host
      .composition()
      .applications.filter(({ target }) => target?.node === row.node)
      .map(({ entry }) => entry),
  );
  return unique([row.node, ...entries]).flatMap((holder) => get(holder, 'id') ?? []);
}

export function references(document: Document, offset: number, withDeclaration = true): Span[] {
  const ofPrompt = promptReferences(document, offset, withDeclaration);
  if (ofPrompt) return ofPrompt;
  const found = rowNamedAt(document, offset);
  if (found) {
    const ids = found.isOnHost ? mentionsOf(found.row, document) : [found.id];
    return ids.filter(({ parent }) => withDeclaration || parent !== found.row.node);
  }
  const node = nodeAt(document.file.yaml.root, offset);
  const referent = node && referentAt(document, node, offset);
  if (referent?.role !== 'service') return [];
  const consumers = document.mountAt(offset).instances.filter(({ needs }) => needs.includes(referent.name));
  return [...(withDeclaration ? definitions(document, offset) : []), ...consumers.map(({ row }) => row.head)];
}

export interface Renaming {
  readonly at: Node;
  apply(draft: Draft, name: string): void;
}

/** Renames a row's id together with every patch entry that names it. */
export function renaming(document: Document, offset: number): Renaming | undefined {
  const ofPrompt = promptRenaming(document, offset);
  if (ofPrompt) return ofPrompt;
  const found = rowNamedAt(document, offset);
  if (!found) return undefined;
  const { row, id, isOnHost } = found;
  const origin = isOnHost ? document.host.composition().layerOf(row.node.file)?.origin : undefined;
  if (origin === 'shipped' || origin === 'bundle' || (!isOnHost && document.presetAt(offset)?.isShipped)) {
    throw new Refusal(t('"{0}" is defined by DSH or by an installed bundle, so it cannot be renamed.', row.label));
  }
  const mount = isOnHost ? document.host.mount : document.mountAt(offset);
  return {
    at: id,
    apply(draft, name) {
      if (!/^.+$/.test(name)) throw new Refusal(t('An id is one line of text.'));
      if (mount.instances.some((other) => other.row !== row && other.row.id === name))
        throw new Refusal(t('Another row already has the id "{0}".', name));
      for (const node of isOnHost ? mentionsOf(row, document) : [id]) draft.set(at(node), name);
    },
  };
}

/** The values in a file that name a file that exists. */
export function links(document: Document): { at: Span; path: string }[] {
  const { files } = document.home;
  return document.instances.flatMap((instance) => {
    const name = instance.row.get('name');
    const paths = instance.valuesOf('path').map((node) => ({ at: node as Span, path: instance.read(node) }));
    const all = [
      ...(name && isFileSpecifier(instance.row.name ?? '') ? [{ at: name, path: instance.module.path }] : []),
      ...paths,
    ];
    return all.flatMap(({ at: span, path }) =>
      typeof path === 'string' && isAbsolute(path) && span.file === document.file && files.kind(path)
        ? [{ at: span, path }]
        : [],
    );
  });
}
