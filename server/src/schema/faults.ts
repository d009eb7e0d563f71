import { closest } from '../base/closest';
import { isRecord } from '../base/collections';
import type { Path } from '../yaml/nodes';
import { UNKNOWN } from '../yaml/static-value';
import { ANY, branchesFor, branchesOf, type Schema } from './schema';

/** One way in which a value breaks its schema. Only `unknown-key` in an open map is one that DSH lets pass. */
export interface Fault {
  readonly kind: 'missing' | 'type' | 'range' | 'pattern' | 'blank' | 'unknown-key';
  readonly path: Path;
  /** For `unknown-key`, the map's schema. */
  readonly schema: Schema;
  readonly value: unknown;
  /** For `unknown-key`, the absent key that it resembles. */
  readonly meant?: string;
}

export function isFatal({ kind, schema, path, value, meant }: Fault): boolean {
  if (kind !== 'unknown-key' || schema.closed) return true;
  // Schemastery skips an absent value before it looks at the type.
  if (schema.refusedKeys?.includes(String(path.at(-1))))
    return value !== null && value !== undefined && value !== UNKNOWN;
  return meant !== undefined && !!schema.keys?.[meant]?.required;
}

/** Judges a value as schemastery would, but goes on after the first fault. What is `UNKNOWN` passes. */
export function faultsOf(value: unknown, schema: Schema, path: Path = []): Fault[] {
  if (value === null || value === undefined) return absenceFaults(value, schema, path);
  if (value === UNKNOWN || schema.type === 'any') return [];
  const fault = (kind: Fault['kind']): Fault[] => [{ kind, path, schema, value }];
  if (schema.type === 'union') return unionFaults(value, schema, path);
  if (!hasType(value, schema)) return fault('type');

  if (typeof value === 'number') return isInRange(value, schema) && isOnStep(value, schema) ? [] : fault('range');
  if (typeof value === 'string') {
    if (schema.nonBlank && !value.trim()) return fault('blank');
    if (schema.pattern && !new RegExp(schema.pattern.source, schema.pattern.flags).test(value)) return fault('pattern');
    return isInRange(value.length, schema) ? [] : fault(value ? 'range' : 'blank');
  }
  const inner = schema.inner ?? ANY;
  if (Array.isArray(value)) {
    return isInRange(value.length, boundsOfList(schema))
      ? value.flatMap((item, index) => faultsOf(item, inner, [...path, index]))
      : fault('range');
  }
  if (!isRecord(value)) return [];
  return schema.keys
    ? keyFaults(value, schema, path)
    : Object.keys(value).flatMap((key) => faultsOf(value[key], inner, [...path, key]));
}

/** A default stands in for an absent value, and is judged like one. A map's is `{}` and a list's `[]` unless it is set. */
function absenceFaults(value: null | undefined, schema: Schema, path: Path): Fault[] {
  const { required, keys, default: fallback } = schema;
  if (required || (Array.isArray(fallback) && schema.inner && !isInRange(fallback.length, boundsOfList(schema))))
    return [{ kind: 'missing', path, schema, value }];
  return keys && isRecord(fallback) ? keyFaults(fallback, schema, path).filter(({ kind }) => kind === 'missing') : [];
}

/** A list whose items have a default is never too short. */
const boundsOfList = (schema: Schema): Schema =>
  schema.inner?.default === undefined ? schema : { ...schema, min: undefined };

function hasType(value: unknown, schema: Schema): boolean {
  if (schema.type === 'const') return value === schema.value;
  if (schema.type === 'array') return Array.isArray(value);
  if (schema.type === 'object' || schema.type === 'dict') return isRecord(value) && !(value instanceof Date);
  return schema.type === 'any' || typeof value === schema.type;
}

function isInRange(size: number, { min = -Infinity, max = Infinity, above }: Schema): boolean {
  return !(size < min || size > max) && (above === undefined || size > above);
}

function isOnStep(value: number, { step, min = 0 }: Schema): boolean {
  if (!step) return true;
  // The point is moved in the text, where that is exact.
  const decimals = /^\d+\.(\d+)$/.exec(String(Math.abs(step)))?.[1]?.length ?? 0;
  const scaled = (number: number): number => Number(`${number}e${decimals}`) || number * 10 ** decimals;
  return (scaled(value) - scaled(min)) % scaled(step) === 0;
}

function keyFaults(value: Record<string, unknown>, schema: Schema, path: Path): Fault[] {
  const keys = schema.keys ?? {};
  const faults: Fault[] = [];
  for (const name in value) {
    if (Object.hasOwn(keys, name)) continue;
    const meant = closest(
      name,
      Object.keys(keys).filter((key) => !(key in value)),
    );
    faults.push({ kind: 'unknown-key', path: [...path, name], schema, value: value[name], meant });
  }
  const misspelt = faults.map(({ meant }) => meant);
  for (const name in keys) {
    const key = keys[name] as Schema;
    const canFail = value[name] !== undefined || key.required || key.keys || (key.inner && key.min);
    if (canFail && !misspelt.includes(name)) faults.push(...faultsOf(value[name], key, [...path, name]));
  }
  return faults;
}

/** Blames the branch that the author most likely meant. */
function unionFaults(value: unknown, schema: Schema, path: Path): Fault[] {
  const branches = branchesFor(schema, value).filter((branch) => hasType(value, branch));
  const cost = (faults: Fault[]): number => faults.filter(isFatal).length * 1000 + faults.length;
  const [best] = branches.map((branch) => faultsOf(value, branch, path)).toSorted((a, b) => cost(a) - cost(b));
  if (!best) return [{ kind: 'type', path, schema, value }];
  return best.map((fault) => {
    if (fault.schema.type !== 'const' || fault.path.length !== path.length + 1) return fault;
    // A wrong `transport` should list every transport, not one branch's.
    const options = branchesOf(schema).flatMap(({ keys }) => keys?.[String(fault.path.at(-1))] ?? []);
    return { ...fault, schema: { type: 'union', options } };
  });
}
