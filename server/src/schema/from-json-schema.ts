import { isRecord } from '../base/collections';
import { ANY, branchesOf, constant, union, type Schema } from './schema';

/** The keywords that DSH's `--dump-config-schema` writes. */
interface JsonSchema {
  readonly type?: string | readonly string[];
  readonly const?: unknown;
  readonly anyOf?: readonly JsonSchema[];
  readonly $ref?: string;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly items?: unknown;
  readonly additionalProperties?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly multipleOf?: number;
  readonly pattern?: string;
  readonly default?: unknown;
  readonly description?: string;
}

/** What we cannot judge becomes `any`. */
export function fromJsonSchema(json: JsonSchema): Schema {
  const notes = { default: json.default ?? undefined, doc: json.description };
  return { ...shapeOf(json), ...JSON.parse(JSON.stringify(notes)) };
}

/** Our constants are compared with `===`, which no list or map would pass. */
export const constantOrAny = (value: unknown): Schema => (typeof value === 'object' && value ? ANY : constant(value));

const innerOf = (json: unknown): Schema => (isRecord(json) ? fromJsonSchema(json) : ANY);

function shapeOf(json: JsonSchema): Schema {
  if ('const' in json) return constantOrAny(json.const);
  if (json.anyOf) {
    // Any value may be `!!js`, and null means the default. Our schemas take both for granted.
    const options = json.anyOf
      .filter(({ type, $ref }) => type !== 'null' && !$ref?.endsWith('/loaderExpression'))
      .map(fromJsonSchema);
    if (options.length < 2) return options[0] ?? ANY;
    return options.flatMap(branchesOf).some(({ type }) => type === 'any') ? ANY : union(options);
  }
  const [type, other] = [json.type].flat().filter((name) => name !== 'null');
  const range = {
    min: json.minimum ?? json.minLength ?? json.minItems,
    max: json.maximum ?? json.maxLength ?? json.maxItems,
  };
  switch (other ? undefined : type) {
    case 'boolean':
      return { type: 'boolean' };
    case 'string':
      return { type: 'string', ...range, pattern: json.pattern === undefined ? undefined : { source: json.pattern } };
    case 'integer':
    case 'number':
      return { type: 'number', ...range, step: type === 'integer' ? 1 : json.multipleOf };
    case 'array':
      return { type: 'array', ...range, inner: innerOf(json.items) };
    case 'object':
      return json.properties ? objectOf(json) : { type: 'dict', inner: innerOf(json.additionalProperties) };
    default:
      return ANY;
  }
}

function objectOf({ properties = {}, required = [] }: JsonSchema): Schema {
  const keys = Object.entries(properties).map(([name, key]) => [
    name,
    { ...fromJsonSchema(key), required: required.includes(name) || undefined },
  ]);
  return { type: 'object', keys: Object.fromEntries(keys) };
}
