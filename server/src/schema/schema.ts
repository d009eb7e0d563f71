import { isRecord, own } from '../base/collections';
import { UNKNOWN } from '../yaml/static-value';

/** What a value names. It decides what is completed there, and where "go to definition" leads. */
export type Role =
  | 'rows'
  | 'entries'
  | 'module'
  | 'target'
  | 'gate'
  | 'service'
  | 'prompt'
  | 'tool'
  | 'preset'
  | 'prompt-section'
  | 'prompt-profile'
  | 'subagent-provider'
  | 'model-provider'
  | 'search-provider'
  | 'fetch-provider'
  | 'permission-preset'
  | 'skill'
  | 'path';

/** A plugin's schemastery `Config` as plain data, and our descriptions of DSH's own file formats. */
export interface Schema {
  readonly type: 'any' | 'string' | 'number' | 'boolean' | 'const' | 'array' | 'dict' | 'object' | 'union';
  readonly required?: boolean;
  readonly default?: unknown;
  /** Bounds on a number, or on the length of a string or list. */
  readonly min?: number;
  readonly max?: number;
  readonly step?: number;
  readonly pattern?: { readonly source: string; readonly flags?: string };
  /** The one value of a `const`. */
  readonly value?: unknown;
  /** The items of an `array`, or the values of a `dict`. */
  readonly inner?: Schema;
  readonly keys?: Readonly<Record<string, Schema>>;
  readonly options?: readonly Schema[];
  readonly doc?: string;
  readonly role?: Role;
  /** The role of a `dict`'s keys. */
  readonly keyRole?: Role;
  /** Unknown keys are refused rather than ignored. */
  readonly closed?: boolean;
  /** Keys that are refused although other unknown keys are ignored. */
  readonly refusedKeys?: readonly string[];
  /** A number must be greater than this. */
  readonly above?: number;
  readonly nonBlank?: boolean;
  /** A `union` takes values other than its constants, and the plugin does nothing with them. */
  readonly ignoresOthers?: boolean;
}

type Extras = Omit<Schema, 'type'>;

export const ANY: Schema = { type: 'any' };
export const text = (extras?: Extras): Schema => ({ type: 'string', ...extras });
export const number = (extras?: Extras): Schema => ({ type: 'number', ...extras });
export const flag = (extras?: Extras): Schema => ({ type: 'boolean', ...extras });
export const list = (inner: Schema, extras?: Extras): Schema => ({ type: 'array', inner, ...extras });
export const dict = (inner: Schema, extras?: Extras): Schema => ({ type: 'dict', inner, ...extras });
export const object = (keys: Record<string, Schema>, extras?: Extras): Schema => ({
  type: 'object',
  keys,
  default: {},
  ...extras,
});
export const union = (options: Schema[], extras?: Extras): Schema => ({ type: 'union', options, ...extras });
export const constant = (value: unknown): Schema => ({ type: 'const', value });
export const choice = (values: unknown[], extras?: Extras): Schema => union(values.map(constant), extras);

/** A union's members, or the schema itself. */
export function branchesOf(schema: Schema): readonly Schema[] {
  return schema.type === 'union' ? (schema.options ?? []).flatMap(branchesOf) : [schema];
}

/** The branches that a map could be, judged by its constant keys, such as an MCP row's `transport`. */
export function branchesFor(schema: Schema, value: unknown): readonly Schema[] {
  const branches = branchesOf(schema);
  if (branches.length < 2 || !isRecord(value)) return branches;
  const fitting = branches.filter(({ keys }) =>
    Object.entries(keys ?? {}).every(([name, key]) => key.type !== 'const' || (value[name] ?? key.value) === key.value),
  );
  return fitting.length > 0 ? fitting : branches;
}

/** The named keys that a map may have. A key that several branches share gets their union. */
export function keysOf(schema: Schema | undefined, value?: unknown): Readonly<Record<string, Schema>> {
  if (schema?.type !== 'union') return schema?.keys ?? {};
  const keys: Record<string, Schema> = {};
  for (const [name, key] of branchesFor(schema, value).flatMap((branch) => Object.entries(branch.keys ?? {}))) {
    const earlier = own(keys, name);
    keys[name] =
      earlier && key.type === 'const'
        ? union([earlier, key], { doc: key.doc, required: key.required })
        : (earlier ?? key);
  }
  return keys;
}

/** The schema one step down, given the value at `schema`. */
export function childOf(schema: Schema | undefined, step: string | number, value?: unknown): Schema | undefined {
  if (!schema) return undefined;
  // A key must not pick its own branch, or its other choices would be lost.
  const others = schema.options && isRecord(value) ? Object.create(value, { [step]: { value: undefined } }) : value;
  const named = typeof step === 'string' ? own(keysOf(schema, others), step) : undefined;
  return named ?? branchesOf(schema).find(({ type }) => type === (typeof step === 'string' ? 'dict' : 'array'))?.inner;
}

export function choicesOf(schema: Schema): unknown[] {
  return branchesOf(schema).flatMap(({ type, value }) =>
    type === 'const' ? [value] : type === 'boolean' ? [true, false] : [],
  );
}

/** The type in TypeScript's notation. */
export function typeOf(schema: Schema): string {
  switch (schema.type) {
    case 'const':
      return typeof schema.value === 'string' ? `'${schema.value}'` : JSON.stringify(schema.value ?? null);
    case 'union':
      return [...new Set(branchesOf(schema).map(typeOf))].join(' | ');
    case 'array': {
      const item = typeOf(schema.inner ?? ANY);
      return item.includes('|') ? `(${item})[]` : `${item}[]`;
    }
    case 'dict':
      return `Record<string, ${typeOf(schema.inner ?? ANY)}>`;
    default:
      return schema.type;
  }
}

/** `schema` with the part at `path` changed, or dropped when `change` gives nothing. `*` steps into a list or dict. */
export function amend(
  schema: Schema,
  path: readonly string[],
  change: (part: Schema | undefined) => Schema | undefined,
): Schema {
  const [step, ...rest] = path;
  if (step === undefined) return change(schema) ?? ANY;
  if (schema.options) return { ...schema, options: schema.options.map((option) => amend(option, path, change)) };
  if (step === '*') return schema.inner ? { ...schema, inner: amend(schema.inner, rest, change) } : schema;
  if (!schema.keys) return schema;
  const { [step]: part, ...others } = schema.keys;
  const amended = rest.length === 0 ? change(part) : part && amend(part, rest, change);
  return { ...schema, keys: amended ? { ...schema.keys, [step]: amended } : others };
}

/** The top-level keys of `given`, with the defaults of `schema` for those that are unset. */
export function applyDefaults(schema: Schema | undefined, given: unknown): Record<string, unknown> {
  const config = isRecord(given) ? { ...given } : {};
  const keys = keysOf(schema, given);
  for (const name in keys) {
    const fallback = given === UNKNOWN ? UNKNOWN : keys[name]?.default;
    if (fallback !== undefined) config[name] ??= fallback;
  }
  return config;
}
