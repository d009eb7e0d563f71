import { t } from '@vscode/l10n';
import type { Fault } from './faults';
import { choicesOf, typeOf, type Schema } from './schema';

export const nameOf = ({ path }: Fault): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '') || 'config';

/** What is wrong with a value, without repeating it: it may be a secret. */
export function describeFault(fault: Fault): string {
  const { kind, schema, value } = fault;
  const name = nameOf(fault);
  if (kind === 'missing') return t('"{0}" is required.', name);
  if (kind === 'blank') return t('"{0}" must not be empty.', name);
  if (kind === 'pattern') return t('"{0}" must match {1}.', name, `/${schema.pattern?.source}/`);
  if (kind === 'range')
    return typeof value === 'number'
      ? t('"{0}" must be {1}.', name, rangeOf(schema))
      : t('The length of "{0}" must be {1}.', name, rangeOf(schema));
  if (typeof value === 'string' && choicesOf(schema).some((choice) => typeof choice === 'string'))
    return t('"{0}" must be {1}.', name, typeOf(schema));
  return t('"{0}" must be {1}, but this is {2}.', name, expected(schema), kindOf(value));
}

function expected(schema: Schema): string {
  const samples: Partial<Record<Schema['type'], unknown>> = {
    string: '',
    number: 0,
    boolean: true,
    array: [],
    object: {},
    dict: {},
  };
  return schema.type in samples ? kindOf(samples[schema.type]) : typeOf(schema);
}

function kindOf(value: unknown): string {
  if (typeof value === 'string') return t('text');
  if (typeof value === 'number') return t('a number');
  if (typeof value === 'boolean') return t('true or false');
  if (value instanceof Date) return t('a date');
  return Array.isArray(value) ? t('a list') : t('a map');
}

function rangeOf({ min, max, above, step }: Schema): string {
  const parts = [
    step === 1 ? t('a whole number') : step && t('a multiple of {0}', step),
    min !== undefined && `≥ ${min}`,
    above !== undefined && `> ${above}`,
    max !== undefined && max < Number.MAX_SAFE_INTEGER && `≤ ${max}`,
  ];
  return parts.filter(Boolean).join(', ');
}
