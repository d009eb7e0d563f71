import { pairHolding, pathOf, walk, type Node } from '../yaml/nodes';
import { holdsSecret, isSecretKey } from './secrets';

const PERSONAL_PATH = /^(file:\/\/\/?)?(\/(home|Users|root|mnt|media|Volumes)\/|[a-z]:[\\/](?!Windows|Program Files))/i;
const PLACEHOLDER =
  /^(\$|<|\{\{|__|your|xxx|changeme|todo|none|test|dummy|placeholder|Bearer\s*$)|^[A-Z][A-Z_]+$|\.\.\.|\*\*\*|your[-_]|process\.env/i;

/** Whether a value is a path that exists only on its author's machine. */
export function isPersonalPath(value: unknown, userHome: string): boolean {
  return (
    typeof value === 'string' && (PERSONAL_PATH.test(value) || (userHome.length > 1 && value.startsWith(userHome)))
  );
}

/** Whether a value looks like a real credential, by its own shape or by its key. */
export function isWrittenSecret(node: Node): boolean {
  const text = node.kind === 'expression' ? node.code : node.value;
  if (typeof text !== 'string' || text.length < 8) return false;
  if (text.length < 2000 && holdsSecret(text) && !/\$\{|<\w+>|your|xxx/i.test(text)) return true;
  const flag = node.parent?.kind === 'sequence' ? node.parent.items[Number(pathOf(node).at(-1)) - 1]?.value : undefined;
  const key = pairHolding(node)?.name ?? (typeof flag === 'string' && flag.startsWith('--') ? flag : '');
  return (
    node.kind === 'scalar' &&
    isSecretKey(key) &&
    !PLACEHOLDER.test(text.replace(/^[A-Z][A-Z_]*\d\w*$/, '0')) &&
    !/\s\S+\s|^[./~]/.test(text)
  );
}

export function nodesWhere(root: Node | undefined, test: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  walk(root, (node) => test(node) && found.push(node));
  return found;
}
