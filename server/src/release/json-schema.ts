import { formats } from '../schema/formats';
import { keysOf, typeOf, type Schema } from '../schema/schema';
import { GROUP, type Catalog } from './catalog';

type JsonSchema = Record<string, unknown>;

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const ref = (name: string): JsonSchema => ({ $ref: `#/definitions/${name}` });

/** A generic YAML tool drops the `!!js` tag, so text that looks like code passes wherever a script may stand. */
const SCRIPT = { type: 'string', pattern: '[.(]', doNotSuggest: true };

/** Our formats as JSON Schema, for tools that do not speak to our server. By file name. */
export function jsonSchemas(catalog: Catalog, version: string): Record<string, JsonSchema> {
  const { row, entry, metadata, skill } = formats();
  const whenNamed = (name: string, config: JsonSchema, required = false): JsonSchema => ({
    if: { properties: { name: { const: name } }, required: ['name'] },
    // oxlint-disable-next-line unicorn/no-thenable
    then: { properties: { config }, ...(required && { required: ['config'] }) },
  });
  const configs = Object.entries(catalog.plugins).flatMap(([name, { config }]) =>
    config
      ? [
          whenNamed(
            name,
            convert(config, true),
            Object.values(keysOf(config)).some((key) => key.required),
          ),
        ]
      : [],
  );
  const base = convert(row, true);
  const name = {
    anyOf: [{ enum: [GROUP, ...Object.keys(catalog.plugins)] }, { type: 'string' }],
    description: row.keys?.name?.doc,
  };
  const definitions = {
    rows: { type: 'array', items: ref('row') },
    row: {
      ...base,
      properties: { ...(base.properties as object), name },
      allOf: [whenNamed(GROUP, ref('rows')), ...configs],
    },
  };
  const sections = Object.entries(catalog.settings).map(([namespace, { schema }]) => [
    namespace,
    { ...convert(schema, false), required: undefined },
  ]);
  const titled = (title: string, schema: JsonSchema): JsonSchema => ({
    $schema: DRAFT,
    title: `${title} (DSH ${version})`,
    ...schema,
  });
  return {
    'agent.cordis': titled('Preset rows', { ...definitions.rows, definitions }),
    'cordis.patch': titled('Patch entries', { type: 'array', items: convert(entry, true), definitions }),
    preset: titled('Preset metadata', convert(metadata, false)),
    settings: titled('Settings', { type: 'object', properties: Object.fromEntries(sections) }),
    skill: titled('Skill front matter', { ...convert(skill, false), additionalProperties: true }),
  };
}

function convert(schema: Schema, allowsScripts: boolean): JsonSchema {
  const notes = {
    description: schema.doc ?? (schema.keys || schema.type === 'any' ? undefined : typeOf(schema)),
    default: schema.keys ? undefined : schema.default,
  };
  if (schema.role === 'rows') return { ...ref('rows'), ...notes };
  const shape = shapeOf(schema, (part) => convert(part, allowsScripts));
  const isLeaf = ['number', 'boolean', 'array'].includes(schema.type) || schema.options?.every(({ keys }) => !keys);
  return { ...(allowsScripts && isLeaf ? { anyOf: [shape, SCRIPT] } : shape), ...notes };
}

function shapeOf(schema: Schema, child: (part: Schema) => JsonSchema): JsonSchema {
  const { type, min, max, inner, keys = {}, options = [] } = schema;
  switch (type) {
    case 'any':
      return {};
    case 'const':
      return { const: schema.value };
    case 'union':
      return options.every((option) => option.type === 'const')
        ? { enum: options.map(({ value }) => value) }
        : { anyOf: options.map(child) };
    case 'number':
      return {
        type: schema.step === 1 ? 'integer' : 'number',
        minimum: min,
        maximum: max,
        exclusiveMinimum: schema.above,
      };
    case 'string':
      return { type, minLength: min, maxLength: max, pattern: schema.pattern?.source };
    case 'array':
      return { type, items: inner && child(inner) };
    case 'dict':
      return { type: 'object', additionalProperties: inner && child(inner) };
    case 'object': {
      const required = Object.keys(keys).filter((key) => keys[key]?.required);
      const properties = Object.fromEntries(Object.entries(keys).map(([key, part]) => [key, child(part)]));
      return { type, properties, required: required.length > 0 ? required : undefined, additionalProperties: false };
    }
    default:
      return { type };
  }
}
