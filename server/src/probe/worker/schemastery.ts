import { constantOrAny } from '../../schema/from-json-schema';
import { ANY, type Schema } from '../../schema/schema';

interface Serialised {
  readonly uid: number;
  readonly refs: Readonly<Record<number, SerialisedNode>>;
}

interface SerialisedNode {
  readonly type: string;
  readonly meta?: Omit<Schema, 'type'> & { readonly loose?: boolean; readonly description?: unknown };
  readonly value?: unknown;
  readonly inner?: number;
  readonly list?: readonly number[];
  readonly dict?: Readonly<Record<string, number>>;
}

/** A live schemastery schema as plain data. What we cannot judge becomes `any`, and so does another library's schema. */
export function fromSchemastery(live: unknown): Schema | undefined {
  if (!live) return undefined;
  try {
    const { uid, refs } = JSON.parse(JSON.stringify(live)) as Serialised;
    return JSON.parse(JSON.stringify(convert(uid, refs, []))) as Schema;
  } catch {
    return ANY;
  }
}

function convert(uid: number | undefined, refs: Serialised['refs'], above: readonly number[]): Schema {
  const node = uid === undefined || above.includes(uid) ? undefined : refs[uid];
  if (!node) return ANY;
  const child = (inner: number | undefined): Schema => convert(inner, refs, [...above, uid as number]);
  const { required, default: fallback, min, max, step, pattern, description, loose } = node.meta ?? {};
  // Whether the demands on a lazy schema count depends on how it was built.
  const presence = { required: (required && node.type !== 'lazy') || undefined, default: fallback ?? undefined };
  const doc = typeof description === 'string' ? description : undefined;
  // An infinite bound has become null.
  const common = { ...presence, min: min ?? undefined, max: max ?? undefined, step, pattern, doc };
  if (loose) return { type: 'any', ...presence, doc };
  switch (node.type) {
    case 'string':
    case 'number':
    case 'boolean':
      return { type: node.type, ...common };
    case 'const':
      return { ...constantOrAny(node.value), ...presence, doc };
    case 'array':
    case 'dict':
      return { type: node.type, ...common, inner: child(node.inner) };
    case 'object': {
      const entries = Object.entries(node.dict ?? {});
      const refusedKeys = entries
        .filter(([, id]) => refs[id]?.type === 'never' && !refs[id].meta?.loose)
        .map(([key]) => key);
      const keys = entries.filter(([key]) => !refusedKeys.includes(key)).map(([key, id]) => [key, child(id)]);
      return { type: 'object', ...common, keys: Object.fromEntries(keys), ...(refusedKeys[0] && { refusedKeys }) };
    }
    case 'union':
      return { type: 'union', ...common, options: node.list?.map(child) };
    case 'transform': {
      // An absent value never reaches the inner schema, and the outer one's bounds are not checked.
      const inner = child(node.inner);
      return { ...inner, ...presence, doc: doc ?? inner.doc };
    }
    case 'lazy': {
      const inner = child(node.inner);
      return { ...inner, default: inner.default ?? presence.default, doc: inner.doc ?? doc };
    }
    case 'intersect': {
      const parts = node.list?.map(child) ?? [];
      if (parts.length === 0 || !parts.every(({ keys }) => keys)) break;
      const keys = Object.assign({}, ...parts.map((part) => part.keys));
      return { type: 'object', ...common, default: fallback ?? parts[0]?.default, keys };
    }
  }
  return { type: 'any', ...common };
}
