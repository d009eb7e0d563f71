import type { Features } from '../../release/features';
import { get, itemsOf, type Mapping, type Pair } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { flatten, rowsIn, type Row } from './row';

export interface Layer {
  readonly file: SourceFile;
  /** A `candidate` is a patch that the profile does not use, judged as if it were its last bundle. */
  readonly origin: 'shipped' | 'bundle' | 'candidate' | 'profile' | 'home' | 'overlay';
  readonly label: string;
}

/** What one patch entry did. */
export interface Application {
  readonly layer: Layer;
  readonly entry: Mapping;
  readonly outcome: 'inserted' | 'overrode' | 'no-id' | 'no-target' | 'name-mismatch' | 'not-a-group';
  readonly target?: Row;
  /** The pairs of the target that the entry displaced. */
  readonly displaced?: readonly Pair[];
}

/** The host's rows: every layer applied in turn to an empty list, as DSH's loader does it. */
export class Composition {
  readonly rows: Row[] = [];
  readonly applications: Application[] = [];
  /** The rows that a patch can address. Where an id repeats, the last one. */
  readonly byId = new Map<unknown, Row>();

  constructor(
    readonly layers: readonly Layer[],
    private readonly features: Features,
  ) {
    for (const layer of layers) {
      for (const entry of itemsOf(layer.file.yaml.root)) {
        if (entry.kind === 'mapping') this.applications.push({ layer, entry, ...this.apply(entry) });
      }
    }
  }

  layerOf(file: SourceFile): Layer | undefined {
    return this.layers.find((layer) => layer.file === file);
  }

  private apply(entry: Mapping): Omit<Application, 'layer' | 'entry'> {
    const { id, name, insert } = entry.value as Record<string, unknown>;
    const target = this.byId.get(id);
    if (id && !target) return { outcome: 'no-target' };
    if (insert) {
      if (target && !target.get('group')?.value) return { outcome: 'not-a-group', target };
      const rows = rowsIn(get(entry, 'insert'), target);
      for (const row of rows) (target?.children ?? this.rows).push(row);
      this.index(rows);
      return { outcome: 'inserted', target };
    }
    if (!target) return { outcome: 'no-id' };
    if (name && name !== target.name) return { outcome: 'name-mismatch', target };

    const pairs = entry.pairs.filter((pair) => !['id', 'name', 'insert'].includes(pair.name));
    const displaced = pairs.flatMap((pair) => target.pair(pair.name) ?? []);
    const reindexes = this.features.reindexedGroups && pairs.some((pair) => pair.name === 'config');
    if (reindexes) for (const row of flatten(target.children)) this.byId.delete(row.get('id')?.value);
    for (const pair of pairs) target.replace(pair);
    if (reindexes && target.get('group')?.value) this.index(target.children);
    target.overrides.push(entry);
    return { outcome: 'overrode', target, displaced };
  }

  private index(rows: readonly Row[]): void {
    for (const row of rows) {
      if (row.id) this.byId.set(row.get('id')?.value, row);
      if (row.get('group')?.value) this.index(row.children);
    }
  }
}
