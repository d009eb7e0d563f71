import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver-types';
import type { Home } from '../../model/home/home';
import { ownSkillRoot, skillsIn } from '../../model/home/skills';
import { flatten, isGroupName } from '../../model/rows/row';
import { shortName } from '../../release/catalog';
import { get, itemsOf, pairsOf, spanOf, stringOf, type Node, type Span } from '../../yaml/nodes';
import { rangeOf } from '../../yaml/source-file';
import type { Document } from './document';

/** `laterKinds`: the editor knows more kinds than the protocol's first version had. */
export function outline({ file, role }: Document, laterKinds = true): DocumentSymbol[] {
  const { root } = file.yaml;
  if (role === 'composition' || role === 'patch') return rowSymbols(root);
  return role === 'skill' ? [] : keySymbols(root, laterKinds ? SymbolKind.Key : SymbolKind.Property);
}

/** An outline for an editor that takes no tree. */
export function flattened(
  symbols: readonly DocumentSymbol[],
  uri: string,
  containerName?: string,
): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flattened(children, uri, name),
  ]);
}

function rowSymbols(list: Node | undefined): DocumentSymbol[] {
  return itemsOf(list).flatMap((row): DocumentSymbol[] => {
    if (row.kind !== 'mapping' || row.aliasOf) return [];
    const [id, name, config, insert] = ['id', 'name', 'config', 'insert'].map((key) => get(row, key));
    if (insert && !id) return rowSymbols(insert);
    const children = rowSymbols(insert ?? (isGroupName(stringOf(name)) || !name ? config : get(config, 'plugins')));
    const module = shortName(stringOf(name) ?? '');
    return [
      {
        name: String(id?.value ?? '').trim() || module.trim() || '-',
        detail: id ? module : undefined,
        kind: children.length > 0 ? SymbolKind.Namespace : name ? SymbolKind.Module : SymbolKind.Property,
        range: rangeOf(row),
        selectionRange: rangeOf(id ?? name ?? row),
        children,
      },
    ];
  });
}

function keySymbols(map: Node | undefined, kind: SymbolKind): DocumentSymbol[] {
  return pairsOf(map?.aliasOf ? undefined : map).map((pair) => ({
    name: pair.name.trim() || '-',
    kind,
    range: rangeOf(spanOf(pair)),
    selectionRange: rangeOf(pair.key),
    children: keySymbols(pair.value, kind),
  }));
}

export interface HomeSymbol {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly containerName?: string;
  readonly at: Span;
}

const MOST_SYMBOLS = 500;

/** Presets, rows and skills whose names hold the query's letters in order. */
export function homeSymbols(home: Home, query: string): HomeSymbol[] {
  const letters = [...query.toLowerCase()];
  const matches = (name: string): boolean => {
    let from = 0;
    return letters.every((letter) => (from = name.toLowerCase().indexOf(letter, from) + 1) > 0);
  };
  const found: HomeSymbol[] = [];
  for (const symbol of allSymbols(home)) {
    if (symbol.at.file.path && matches(symbol.name) && found.push(symbol) >= MOST_SYMBOLS) break;
  }
  return found;
}

function* allSymbols(home: Home): Iterable<HomeSymbol> {
  const presets = home.presets();
  for (const { id, name, head } of presets)
    yield { name: name && name !== id ? `${id} (${name})` : id, kind: SymbolKind.Class, at: head };
  const roots = [
    ...presets.map((preset) => [preset.id, ownSkillRoot(preset)] as const),
    [undefined, home.skillRoot] as const,
  ];
  for (const [containerName, root] of roots) {
    for (const { name, file } of skillsIn(home.files, root))
      yield { name, kind: SymbolKind.Function, containerName, at: file.firstLine };
  }
  for (const [containerName, rows] of [
    ...presets.map((preset) => [preset.id, preset.rows] as const),
    [home.host.profile, () => home.host.composition().rows] as const,
  ]) {
    for (const row of flatten(rows()))
      yield { name: row.label, kind: SymbolKind.Module, containerName, at: row.get('id') ?? row.head };
  }
}
