import { DEFAULT_SCHEMA, JSON_SCHEMA, Type } from 'js-yaml';
import { isRecord } from '../base/collections';

/** How DSH holds a `!!js` scalar until it is evaluated. */
export interface JsExpression {
  readonly __jsExpr: string;
}

export const js = (code: string): JsExpression => ({ __jsExpr: code });

export function isJs(value: unknown): value is JsExpression {
  return isRecord(value) && typeof value.__jsExpr === 'string';
}

export const JS_TAG = 'tag:yaml.org,2002:js';

const jsType = new Type(JS_TAG, {
  kind: 'scalar',
  resolve: (data) => typeof data === 'string',
  construct: js,
  predicate: isJs,
  represent: (data) => (data as JsExpression).__jsExpr,
});

/** DSH reads presets and patches with one schema, `preset.yml` with js-yaml's default, and the rest as YAML 1.2. */
export const SCHEMAS = { cordis: JSON_SCHEMA.extend(jsType), metadata: DEFAULT_SCHEMA, core: JSON_SCHEMA };

export type Dialect = keyof typeof SCHEMAS;

/** The package whose verdict and values a file has. */
export type YamlParser = 'js-yaml' | 'yaml';

/** Plain scalars that are numbers for js-yaml and strings for the `yaml` package. */
export const JS_YAML_NUMBER = /^(?:[-+]?0b[01]+|[-+]0x[\da-fA-F]+|[-+]0o[0-7]+)$/;
/** Plain scalars that are numbers for the `yaml` package and strings for js-yaml. */
export const CORE_NUMBER = /^(?:[-+]\.\d+(?:[eE][-+]?\d+)?|[-+]?(?:\d+\.?\d*|\.\d+)[eE]\+?\d{3,})$/;
