import type { AnyNode, CallExpression, Function as FunctionNode } from 'acorn';
import { ANY, choice, list, object, type Schema } from '../../schema/schema';
import { dottedName, nameOf, type ModuleShape } from './module-shape';
import { eachNode } from './parse-module';

type Known = Map<AnyNode, Schema>;

const TYPES: Readonly<Record<string, Schema['type']>> = {
  string: 'string',
  number: 'number',
  natural: 'number',
  percent: 'number',
  boolean: 'boolean',
};

/**
 * The config that a plugin file appears to take: its `Config` schema, or else the keys that `apply` reads.
 * It may be incomplete, so it serves completion and hover, and no diagnostic.
 */
export function configKeysOf(
  shape: ModuleShape,
  declared: AnyNode | undefined,
  apply: FunctionNode | undefined,
): Schema | undefined {
  const schema = schemaOf(shape, declared, new Map());
  return schema.keys ? schema : apply && keysReadBy(shape, apply);
}

/** `known` keeps a schema that is shared, or that names itself, from being read again. */
function schemaOf(shape: ModuleShape, node: AnyNode | undefined, known: Known): Schema {
  const call = shape.resolve(node);
  if (call?.type !== 'CallExpression') return ANY;
  if (!known.has(call)) known.set(call, ANY).set(call, readCall(shape, call, known));
  return known.get(call) ?? ANY;
}

/** Reads a chain such as `z.number().default(3)`. */
function readCall(shape: ModuleShape, call: CallExpression, known: Known): Schema {
  if (call.callee.type !== 'MemberExpression') return ANY;
  const method = nameOf(call.callee.property) ?? '';
  const argument = shape.resolve(call.arguments[0]);
  const value = shape.literal(argument);
  if (Object.hasOwn(TYPES, method)) return { type: TYPES[method] as Schema['type'] };
  if (method === 'array') return list(schemaOf(shape, argument, known));
  if (method === 'union' || method === 'enum') {
    const names = shape.names(argument);
    return names ? choice(names) : ANY;
  }
  if (method === 'object' && argument?.type === 'ObjectExpression')
    return objectOf(argument.properties, (item) => schemaOf(shape, item, known));
  const base = schemaOf(shape, call.callee.object, known);
  if (method === 'required') return { ...base, required: value !== false };
  if (method === 'default') return { ...base, default: value };
  return /^descri(be|ption)$/.test(method) && typeof value === 'string' ? { ...base, doc: value } : base;
}

function keysReadBy(shape: ModuleShape, apply: FunctionNode): Schema | undefined {
  const parameter = apply.params[1]?.type === 'AssignmentPattern' ? apply.params[1].left : apply.params[1];
  const withFallback = (node: AnyNode | false | undefined): Schema => {
    const value = node ? shape.literal(node) : undefined;
    return Object.hasOwn(TYPES, typeof value) ? { type: typeof value as Schema['type'], default: value } : ANY;
  };
  const keysIn = (pattern: AnyNode): Schema['keys'] =>
    pattern.type === 'ObjectPattern'
      ? objectOf(pattern.properties, (item) => withFallback(item.type === 'AssignmentPattern' && item.right)).keys
      : {};
  if (parameter?.type !== 'Identifier') return parameter && object({ ...keysIn(parameter) });

  const keys = new Map<string, Schema>();
  const add = (name: string, schema: Schema): unknown => (keys.get(name) ?? ANY) === ANY && keys.set(name, schema);
  const isConfig = (node: AnyNode | null | undefined): boolean =>
    !!node && dottedName(node.type === 'LogicalExpression' ? node.left : node) === parameter.name;
  eachNode(apply.body, (node, above) => {
    if (node.type === 'VariableDeclarator' && isConfig(node.init))
      for (const [name, schema] of Object.entries(keysIn(node.id) ?? {})) add(name, schema);
    if (node.type !== 'MemberExpression' || node.computed || !isConfig(node.object)) return;
    const user = above.findLast(({ type }) => type !== 'ChainExpression');
    const hasFallback = user?.type === 'LogicalExpression' && user.operator !== '&&' && user.left.start === node.start;
    add(nameOf(node.property) ?? '', withFallback(hasFallback && user.right));
  });
  return object(Object.fromEntries(keys));
}

function objectOf(properties: readonly AnyNode[], read: (value: AnyNode) => Schema): Schema {
  const pairs = properties.flatMap((item) =>
    item.type === 'Property' && !item.computed ? [[nameOf(item.key), read(item.value)]] : [],
  );
  return object(Object.fromEntries(pairs));
}
