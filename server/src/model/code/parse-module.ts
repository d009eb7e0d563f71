import { tsPlugin } from '@sveltejs/acorn-typescript';
import { Parser, type AnyNode, type Options, type Program } from 'acorn';
import { isRecord } from '../../base/collections';
import { memoBy } from '../../base/memo';

const typeScript = memoBy((dts: boolean) => Parser.extend(tsPlugin({ dts })));

/** Parses a JavaScript or TypeScript file by its extension. Throws on a syntax error. */
export function parseModule(path: string, text: string, onComment?: Options['onComment']): Program {
  const options = { ecmaVersion: 'latest', allowHashBang: true, onComment } as const;
  if (/\.[cm]?ts$/.test(path)) {
    return typeScript(path.endsWith('.d.ts')).parse(text, { ...options, sourceType: 'module', locations: true });
  }
  // Node takes a `.js` file for CommonJS unless it only parses as a module.
  if (path.endsWith('.js') && !/^[ \t]*(import|export)\b(?!\s*\()/m.test(text)) {
    try {
      return Parser.parse(text, { ...options, sourceType: 'commonjs' });
    } catch {
      // The attempt below says what is wrong.
    }
  }
  return Parser.parse(text, { ...options, sourceType: path.endsWith('.cjs') ? 'commonjs' : 'module' });
}

/** Visits every node with those above it, outermost first. It needs no list of node types, so TypeScript's work too. */
export function eachNode(root: AnyNode, visit: (node: AnyNode, above: readonly AnyNode[]) => void): void {
  const above: AnyNode[] = [];
  const enter = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach(enter);
    if (!isRecord(value) || typeof value.type !== 'string') return;
    const node = value as unknown as AnyNode;
    visit(node, above);
    above.push(node);
    for (const key in value) enter(value[key]);
    above.pop();
  };
  enter(root);
}
