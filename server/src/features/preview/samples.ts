import { isDeepStrictEqual } from 'node:util';
import type { Instance } from '../../model/rows/instance';
import { type Sample, type ToolSchema, RUN_CODE, type SectionSample } from '../../release/catalog';
import { digestTools } from '../../release/registrations';
import type { InForce } from './in-force';

/** Limits that only matter once a tool is called. Where one shows in the text, it is compared like any other key. */
const LIMIT = /(Ms|Bytes|Chars|Length|Limit|Size|Matches|Results|Rounds|Depth)$/;

/** Whether DSH, given this row's config, would write what it wrote for the sample. */
function fits({ config, plugin }: Instance, sample: Sample, shown: string): boolean {
  const isEmpty = (value: unknown): boolean => value === undefined || value === null;
  return Object.keys({ ...sample.config, ...config }).every((key) => {
    const [ours, theirs] = [config[key], sample.config[key]];
    if (plugin?.inertKeys?.includes(key) || isDeepStrictEqual(ours, theirs) || (isEmpty(ours) && isEmpty(theirs)))
      return true;
    return LIMIT.test(key) && typeof theirs === 'number' && typeof ours === 'number' && !shown.includes(String(theirs));
  });
}

/**
 * A built-in section's text as the installation gave it for these `tools`. Undefined where the row's config might change
 * it, or where samples under the same conditions disagree.
 */
export function sampledText(
  instance: Instance,
  section: string,
  tools: readonly InForce[],
  isAsShipped: boolean,
): string | undefined {
  const fitsTools = ({ tools: needed = {}, toolsDigest }: SectionSample): boolean =>
    (!toolsDigest || toolsDigest === digestSampledTools(tools)) &&
    Object.entries(needed).every(([name, isPresent]) => tools.some((tool) => tool.name === name) === isPresent);
  const texts = (instance.plugin?.samples ?? []).flatMap((sample) =>
    sample.sections
      .filter((item) => item.name === section && (isAsShipped || fits(instance, sample, item.text)) && fitsTools(item))
      .map(({ text }) => text),
  );
  return new Set(texts).size === 1 ? texts[0] : undefined;
}

/** Undefined unless every schema is known exactly. */
function digestSampledTools(tools: readonly InForce[]): string | undefined {
  const sampled = tools.filter(({ name }) => name !== RUN_CODE).map(({ by, name }) => sampledTool(by, name));
  return sampled.every((tool) => tool?.isExact)
    ? digestTools(sampled.flatMap((tool) => tool?.schema ?? []))
    : undefined;
}

/** Exact if a sample fits the row's config; otherwise the nearest, which still gives a size. */
export function sampledTool(instance: Instance, name: string): { schema: ToolSchema; isExact: boolean } | undefined {
  const samples = instance.plugin?.samples ?? [];
  const found = samples.flatMap((sample) =>
    sample.tools
      .filter((tool) => tool.name === name)
      .map((schema) => ({ schema, isExact: fits(instance, sample, JSON.stringify(schema)) })),
  );
  const [any] = samples.flatMap(({ tools }) => tools);
  return found.find(({ isExact }) => isExact) ?? found[0] ?? (any && { schema: any, isExact: false });
}
