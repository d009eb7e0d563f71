// Where a profile's sections go. The editor's page runs this too, so it imports nothing.

export interface Anchor {
  readonly name: string;
  readonly order: number;
}

export interface Ordered {
  readonly order: number;
  /** Its place in the profile's list, which settles a tie. */
  readonly index: number;
}

/** `builtIn` with each reference right after the last anchor among them whose order is strictly lower, or else first. */
export function placed<BuiltIn extends { readonly name: string }, Item extends Ordered>(
  builtIn: readonly BuiltIn[],
  references: readonly Item[],
  anchors: readonly Anchor[],
): (BuiltIn | Item)[] {
  const orders = new Map(anchors.map(({ name, order }) => [name, order]));
  const slots: (BuiltIn | Item)[][] = [[], ...builtIn.map((section) => [section])];
  for (const reference of references.toSorted((a, b) => a.order - b.order || a.index - b.index)) {
    const above = builtIn.findLastIndex(({ name }) => (orders.get(name) ?? Infinity) < reference.order);
    slots[above + 1]?.push(reference);
  }
  return slots.flat();
}

/** A profile among all the anchors, whichever of them a preset has. */
export function outlineOf<Item extends Ordered>(
  references: readonly Item[],
  anchors: readonly Anchor[],
): (Anchor | Item)[] {
  return placed(anchors, references, anchors);
}

/** A row of the outline: an anchor's name, or a reference's index. Null stands above the first row. */
export type Spot = string | number | null;

export const spotOf = (row: Anchor | Ordered): Spot => ('index' in row ? row.index : row.name);

/**
 * The order and the place in the list that put a reference right below `spot`; nothing if there is no such row.
 * The order is that of the row above plus one, as in the plugin's editor, but never past the row below.
 */
export function moveBelow(
  references: readonly Ordered[],
  anchors: readonly Anchor[],
  moved: Ordered,
  spot: Spot,
): Ordered | undefined {
  const rows = outlineOf(
    references.filter(({ index }) => index !== moved.index),
    anchors,
  );
  const position = rows.findIndex((row) => spotOf(row) === spot);
  if (position < 0 && spot !== null) return undefined;
  const [above, below] = [rows[position], rows[position + 1]];
  const order = above ? Math.min(above.order + 1, below?.order ?? Infinity) : (below?.order ?? 0) - 1;
  const tied = (row: Anchor | Ordered | undefined): number | undefined =>
    row && 'index' in row && row.order === order ? row.index : undefined;
  const [after = -Infinity, before = Infinity] = [tied(above), tied(below)];
  if (moved.index < after) return { order, index: after };
  return { order, index: Math.min(moved.index, before) };
}
