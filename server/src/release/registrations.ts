import { createHash } from 'node:crypto';
import { UNKNOWN } from '../yaml/static-value';
import type { Registration, ToolSchema } from './catalog';

/** The registrations that a plugin makes for `config`. One that depends on an `UNKNOWN` value becomes conditional. */
export function selectRegistrations(
  registrations: readonly Registration[],
  config: Readonly<Record<string, unknown>>,
): readonly Registration[] {
  if (!registrations.some(({ when, nameFrom }) => when || nameFrom)) return registrations;
  return registrations.flatMap(({ when, nameFrom, ...registration }) => {
    const name = nameFrom ? config[nameFrom.key] : registration.name;
    const matches = when?.filter((values) => Object.keys(values).every((key) => mayEqual(config[key], values[key])));
    if (typeof name !== 'string' || matches?.length === 0) return [];
    const isCertain = matches?.some((values) => Object.keys(values).every((key) => config[key] !== UNKNOWN)) ?? true;
    const fillTemplate = (value: string): string => nameFrom?.template.split('*').join(value) ?? value;
    // A section that is named after its tool needs that tool under its configured name.
    const { needsTool } = registration;
    const isNamedAfterTool = !!nameFrom && !!needsTool && fillTemplate(needsTool) === registration.name;
    return {
      ...registration,
      name: fillTemplate(name),
      ...(isNamedAfterTool && { needsTool: name }),
      ...(!isCertain && { conditional: true }),
    };
  });
}

const mayEqual = (value: unknown, expected: unknown): boolean => value === UNKNOWN || (value ?? null) === expected;

/** Identifies a set of tool schemas, whatever their order. */
export function digestTools(tools: readonly ToolSchema[]): string {
  const texts = tools.map(({ name, description, parameters }) => JSON.stringify([name, description, parameters]));
  return createHash('sha256').update(texts.toSorted().join('\n')).digest('hex').slice(0, 16);
}
