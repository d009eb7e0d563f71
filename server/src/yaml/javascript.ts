import { parse, type AnyNode, type BlockStatement, type Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import { analyze } from 'eslint-scope';
import { messageOf } from '../base/refusal';

export interface FreeName {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly node: AnyNode;
  /** The nodes around it, outermost first. */
  readonly above: readonly AnyNode[];
}

export type Script =
  | { readonly program: Program; readonly freeNames: readonly FreeName[]; readonly error?: undefined }
  | { readonly program?: undefined; readonly error: { readonly message: string; readonly offset: number } };

const CACHE_SIZE = 500;
const BRANCHES = /^(If|Conditional|Logical|Switch|Try|For|While|DoWhile|ClassBody)/;
const cache = new Map<string, Script>();

/** Parses a `!!js` script. The same few gates recur in every version of every file, so results are kept by text. */
export function parseScript(code: string): Script {
  let script = cache.get(code);
  if (!script) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(code, (script = read(code)));
  }
  return script;
}

function read(code: string): Script {
  try {
    const program = parse(code, { ecmaVersion: 'latest', ranges: true });
    return { program, freeNames: freeNamesOf(program) };
  } catch (error) {
    return { error: syntaxErrorOf(error) };
  }
}

export function syntaxErrorOf(error: unknown): { message: string; offset: number } {
  return { message: messageOf(error).replace(/ \(\d+:\d+\)$/, ''), offset: (error as { pos?: number }).pos ?? 0 };
}

/** The names that code reads and does not declare. It expects one that it assigns, or tests with `typeof`, to be absent. */
export function freeNamesOf(program: Program): FreeName[] {
  // `nodejsScope` wraps a script in a function, so that its own `var`s resolve.
  const options = { ecmaVersion: 2025, nodejsScope: true, optimistic: true, sourceType: program.sourceType } as const;
  const { globalScope } = analyze(program as never, options);
  const unresolved = new Set<unknown>(globalScope?.through.filter((use) => use.isRead()).map((use) => use.identifier));
  const expected = new Set(globalScope?.through.filter((use) => use.isWriteOnly()).map((use) => use.identifier.name));
  const names: FreeName[] = [];
  ancestor(program, {
    Identifier(node, _state, ancestors) {
      if (!unresolved.has(node)) return;
      const above = ancestors.slice(0, -1) as AnyNode[];
      if ((above.at(-1) as { operator?: string }).operator === 'typeof') expected.add(node.name);
      names.push({ name: node.name, start: node.start, end: node.end, node, above });
    },
  });
  return names.filter(({ name }) => !expected.has(name));
}

const waysOut = new WeakMap<BlockStatement, number>();

/** The end of a block's first branch that may return. */
function firstWayOut(block: BlockStatement, text: string): number {
  const mayReturn = ({ type, start, end }: AnyNode): boolean =>
    BRANCHES.test(type) && /\breturn\b/.test(text.slice(start, end));
  if (!waysOut.has(block)) waysOut.set(block, block.body.find(mayReturn)?.end ?? Infinity);
  return waysOut.get(block) as number;
}

/**
 * Whether code that enters the first of `above` always gets to `node`: no branch, no `try`, no earlier way out, and no
 * function but one that is called at once, or handed to `ctx.effect`, which calls it at once.
 */
export function isAlwaysReached(node: AnyNode, above: readonly AnyNode[], text: string): boolean {
  return above.every((step, index) => {
    if (step.type === 'BlockStatement') return node.start < firstWayOut(step, text);
    if (step.type.includes('Function')) {
      const parent = above[index - 1];
      const callee = parent?.type === 'CallExpression' ? parent.callee : undefined;
      return callee === step || (!!callee && text.endsWith('.effect', callee.end));
    }
    const { test, left } = step as { test?: unknown; left?: unknown };
    return !BRANCHES.test(step.type) || (above[index + 1] ?? node) === (test ?? left);
  });
}
