import type { AnyNode, CallExpression, MemberExpression, NewExpression, ObjectExpression } from 'acorn';
import { isRecord, own } from '../base/collections';
import { isJs } from './dialect';
import { parseScript } from './javascript';

/** What only running the code could tell. */
export const UNKNOWN = Symbol('unknown');

/** A function of ours that stands in for one that the script would call. Nothing else is ever called. */
export class Builtin {
  constructor(readonly call: (...args: never[]) => unknown) {}
}

/** The names that a script sees: plain data and `Builtin`s. A missing member is unknown, not undefined. */
export type Scope = Readonly<Record<string, unknown>>;

/** `value` with each `!!js` in it read statically. The script is never run. */
export function staticValue(value: unknown, scope: Scope): unknown {
  if (isJs(value)) return readScript(value.__jsExpr, scope);
  if (Array.isArray(value)) return value.map((item) => staticValue(item, scope));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, staticValue(item, scope)]));
}

export function readScript(code: string, scope: Scope): unknown {
  const { program } = parseScript(code);
  const result = program ? readStatements(program.body, scope) : UNKNOWN;
  return result instanceof Builtin ? UNKNOWN : result;
}

/** The value that statements return, or else that of the last. */
function readStatements(statements: readonly AnyNode[], scope: Scope): unknown {
  const names = { ...scope };
  let result: unknown;
  for (const statement of statements) {
    if (statement.type === 'ReturnStatement') return statement.argument ? read(statement.argument, names) : undefined;
    if (statement.type === 'ExpressionStatement') result = read(statement.expression, names);
    else if (statement.type === 'VariableDeclaration' && statement.kind === 'const') {
      for (const { id, init } of statement.declarations) {
        if (id.type !== 'Identifier' || !init) return UNKNOWN;
        names[id.name] = read(init, names);
      }
    } else if (statement.type !== 'EmptyStatement') return UNKNOWN;
    // A statement that we cannot read may have changed anything.
    if (result === UNKNOWN) return UNKNOWN;
  }
  return result;
}

const MAX_STRING = 100_000;
const isPrimitive = (value: unknown): boolean => value !== UNKNOWN && (typeof value !== 'object' || value === null);

// oxlint-disable eqeqeq
const OPERATORS: Record<string, (a: number, b: number) => unknown> = {
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  '==': (a, b) => a == b,
  '!=': (a, b) => a != b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};
// oxlint-enable eqeqeq

function read(node: AnyNode, scope: Scope): unknown {
  const value = readUnbounded(node, scope);
  return typeof value === 'string' && value.length > MAX_STRING ? UNKNOWN : value;
}

function readUnbounded(node: AnyNode, scope: Scope): unknown {
  switch (node.type) {
    case 'Literal':
      return node.regex || node.bigint ? UNKNOWN : node.value;
    case 'Identifier':
      return Object.hasOwn(scope, node.name) ? scope[node.name] : UNKNOWN;
    case 'TemplateLiteral': {
      const parts = node.expressions.map((part) => read(part, scope));
      if (!parts.every(isPrimitive)) return UNKNOWN;
      return node.quasis.map(({ value, tail }, index) => value.cooked + (tail ? '' : String(parts[index]))).join('');
    }
    case 'ArrayExpression': {
      const items = node.elements.map((item) => (item ? read(item, scope) : UNKNOWN));
      return items.every(isPrimitive) ? items : UNKNOWN;
    }
    case 'UnaryExpression': {
      const operand = read(node.argument, scope);
      if (node.operator === '-' && typeof operand === 'number') return -operand;
      return node.operator === '!' && operand !== UNKNOWN ? !operand : UNKNOWN;
    }
    case 'BinaryExpression': {
      const [left, right] = [read(node.left, scope), read(node.right, scope)];
      const operator = own(OPERATORS, node.operator);
      return operator && isPrimitive(left) && isPrimitive(right) ? operator(left as number, right as number) : UNKNOWN;
    }
    case 'LogicalExpression': {
      const left = read(node.left, scope);
      if (left === UNKNOWN) return UNKNOWN;
      const decides = { '&&': !left, '||': !!left, '??': left !== null && left !== undefined }[node.operator];
      return decides ? left : read(node.right, scope);
    }
    case 'ConditionalExpression': {
      const test = read(node.test, scope);
      return test === UNKNOWN ? UNKNOWN : read(test ? node.consequent : node.alternate, scope);
    }
    case 'ChainExpression':
      return read(node.expression, scope);
    case 'MemberExpression':
      return member(node, scope);
    case 'CallExpression':
    case 'NewExpression':
      return call(node, scope);
    case 'ObjectExpression':
      return record(node, scope);
    default:
      return UNKNOWN;
  }
}

function member({ object, property, computed, optional }: MemberExpression, scope: Scope): unknown {
  const target = read(object, scope);
  if (optional && (target === undefined || target === null)) return undefined;
  const name = computed ? read(property, scope) : 'name' in property && property.name;
  if (typeof name !== 'string') return UNKNOWN;
  if (Array.isArray(target)) return name === 'includes' ? new Builtin((item) => target.includes(item)) : UNKNOWN;
  if (typeof target === 'string') {
    if (name !== 'startsWith' && name !== 'endsWith' && name !== 'includes') return UNKNOWN;
    return new Builtin((part: string) => target[name](part));
  }
  return isRecord(target) && !(target instanceof Builtin) && Object.hasOwn(target, name) ? target[name] : UNKNOWN;
}

/** Only plain values are held, so that no script can build a value that is larger than its text. */
function record({ properties }: ObjectExpression, scope: Scope): unknown {
  const entries: [unknown, unknown][] = [];
  for (const property of properties) {
    if (property.type !== 'Property' || property.computed) return UNKNOWN;
    const { key } = property;
    const value = read(property.value, scope);
    entries.push([key.type === 'Identifier' ? key.name : read(key, scope), isPrimitive(value) ? value : UNKNOWN]);
  }
  return Object.fromEntries(entries);
}

function call({ callee: target, arguments: given }: CallExpression | NewExpression, scope: Scope): unknown {
  if (target.type === 'ArrowFunctionExpression' && !target.async && target.params.length === 0) {
    const { body } = target;
    if (body.type !== 'BlockStatement') return read(body, scope);
    return body.body.at(-1)?.type === 'ReturnStatement' ? readStatements(body.body, scope) : UNKNOWN;
  }
  const callee = read(target, scope);
  const args = given.map((argument) => read(argument, scope));
  if (!(callee instanceof Builtin) || args.includes(UNKNOWN)) return UNKNOWN;
  try {
    return callee.call(...(args as never[]));
  } catch {
    return UNKNOWN;
  }
}
