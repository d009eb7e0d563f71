import type { Plugin } from '../../release/catalog';
import { faultsOf } from '../../schema/faults';
import { keysOf, type Schema } from '../../schema/schema';

type Config = Readonly<Record<string, unknown>>;
type Constraint = { -readonly [Key in keyof Schema]?: Schema[Key] };

const UNKNOWN_KEY = 'trialUnknownKey';
/** A typical value for a number that has no default. */
const TYPICAL_NUMBER = 1000;

/** Finds the checks that a plugin's code makes beyond its schema, by mounting it with values that the schema allows. */
export async function findConstraints(
  schema: Schema | undefined,
  config: Config,
  getMountError: (changes: Config) => Promise<string | undefined>,
): Promise<Plugin['constraints']> {
  const keys = keysOf(schema);
  const constraints: Record<string, Constraint> = {};
  if (await getMountError({ [UNKNOWN_KEY]: 1 })) constraints[''] = { closed: true };
  for (const [key, keySchema] of Object.entries(keys)) {
    const isRejected = async (value: unknown): Promise<boolean> => {
      const error = faultsOf(value, keySchema).length === 0 ? await getMountError({ [key]: value }) : undefined;
      // An error that names another key is about their combination.
      return !!error && !Object.keys(keys).some((other) => other !== key && isKeyNamed(error, other));
    };
    const typical = config[key] ?? keySchema.default;
    let constraint: Constraint = {};
    if (keySchema.type === 'number')
      constraint = await findNumberConstraint(typeof typical === 'number' ? typical : TYPICAL_NUMBER, isRejected);
    else if (keySchema.type === 'string' && typical && (await isRejected('')))
      constraint = (await isRejected(' ')) ? { nonBlank: true } : { min: 1 };
    if (Object.keys(constraint).length > 0) constraints[key] = constraint;
  }
  return Object.keys(constraints).length > 0 ? constraints : undefined;
}

/** A key that is one lower-case word may be in the message as prose, so only camel-case keys count. */
const isKeyNamed = (error: string, key: string): boolean => /[A-Z]/.test(key) && new RegExp(`\\b${key}\\b`).test(error);

async function findNumberConstraint(
  typical: number,
  isRejected: (value: number) => Promise<boolean>,
): Promise<Constraint> {
  const constraint: Constraint = {};
  if (Number.isInteger(typical) && !(await isRejected(typical)) && (await isRejected(typical + 0.5))) {
    // If the next integer is rejected too, the cause is an upper bound.
    if (!(await isRejected(typical + 1))) constraint.step = 1;
  }
  // Some plugins take -1 for "unlimited" and reject 0.
  if (!(await isRejected(-1))) return constraint;
  if (!(await isRejected(0))) return { ...constraint, min: 0 };
  return constraint.step ? { ...constraint, min: 1 } : { above: 0 };
}
