import { GROUP } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { itemsOf, pairOf, pairsOf, stringOf, type Mapping, type Node, type Pair, type Span } from '../../yaml/nodes';

export const isGroupName = (name: string | undefined): boolean => name === GROUP || name === ROLES.group;

/** A plugin row. On the host, patches replace its keys, so each key may come from another file. */
export class Row {
  id: string | undefined;
  name: string | undefined;
  isGroup = false;
  children: Row[];
  /** The row itself and the groups around it, innermost first. */
  readonly lineage: readonly Row[];
  /** The patch entries that changed it, in the order they apply. */
  readonly overrides: Mapping[] = [];
  private replaced: Map<string, Pair> | undefined;

  constructor(
    readonly node: Mapping,
    readonly parent?: Row,
  ) {
    this.lineage = parent ? [this, ...parent.lineage] : [this];
    this.identify();
    this.children = this.rowsInConfig();
  }

  pair(key: string): Pair | undefined {
    return this.replaced?.get(key) ?? pairOf(this.node, key);
  }

  get(key: string): Node | undefined {
    return this.pair(key)?.value;
  }

  /** Every key in force. */
  get pairs(): Pair[] {
    return [
      ...new Map([...pairsOf(this.node).map((pair) => [pair.name, pair] as const), ...(this.replaced ?? [])]).values(),
    ];
  }

  /** What to call it in a message. */
  get label(): string {
    return this.id ?? this.name ?? '?';
  }

  /** Where to point at the row as a whole. */
  get head(): Span {
    return this.get('name') ?? this.get('id') ?? this.node.pairs[0]?.key ?? this.node;
  }

  replace(pair: Pair): void {
    (this.replaced ??= new Map()).set(pair.name, pair);
    this.identify();
    if (pair.name === 'config' || (pair.name === 'group' && this.children.length === 0))
      this.children = this.rowsInConfig();
  }

  private identify(): void {
    const id = this.get('id');
    this.id = id?.kind === 'scalar' && id.value ? String(id.value) : undefined;
    this.name = stringOf(this.get('name')) || undefined;
    this.isGroup = isGroupName(this.name);
  }

  /** Patches reach into any row that says `group`, whatever its plugin. */
  private rowsInConfig(): Row[] {
    return this.isGroup || this.get('group')?.value ? rowsIn(this.get('config'), this) : [];
  }
}

export function rowsIn(list: Node | undefined, parent?: Row): Row[] {
  return itemsOf(list)
    .filter((item) => item.kind === 'mapping')
    .map((item) => new Row(item, parent));
}

/** Each row followed by those inside it. */
export function flatten(rows: readonly Row[], into: Row[] = []): Row[] {
  for (const row of rows) {
    into.push(row);
    flatten(row.children, into);
  }
  return into;
}
