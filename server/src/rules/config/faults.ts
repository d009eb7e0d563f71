import { get, pairHolding, type Node, type Path, type Span } from '../../yaml/nodes';

/** The deepest value on a path that is written out. A `!!js` or an alias hides what is under it. */
export function nearestNode(root: Node | undefined, path: Path): Node | undefined {
  let node = root;
  for (const step of path) node = node?.aliasOf ? node : (get(node, step) ?? node);
  return node;
}

/** The key of a collection or of an empty value, the dash of an empty item, or else the value itself. */
export function markOf(node: Node): Span {
  if (node.end === node.start && node.parent?.kind === 'sequence') return node.file.span(node.start - 1, node.end);
  const isWide = node.end === node.start || ((node.kind === 'mapping' || node.kind === 'sequence') && !node.flow);
  return (isWide && pairHolding(node)?.key) || node;
}
