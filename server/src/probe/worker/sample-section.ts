import type { SectionSample } from '../../release/catalog';
import type { Internal } from '../adapters/launcher';
import { getToolLookupMethod } from '../adapters/registries';

/** Caps the 2^n combinations of a section that looks up many tools. */
const MAX_SAMPLES = 16;

/** Renders a section again with each tool that it looks up hidden, which shows how its text depends on those tools. */
export function sampleSection(
  toolsService: Internal,
  section: SectionSample,
  definition: Internal,
  context: Internal,
): SectionSample[] {
  if (typeof definition?.text !== 'function') return [section];
  const method = getToolLookupMethod(toolsService);
  let prototype = Object.getPrototypeOf(toolsService);
  while (!Object.hasOwn(prototype, method)) prototype = Object.getPrototypeOf(prototype);
  const original = prototype[method];

  const samples = new Map<string, SectionSample>();
  const render = (hidden: readonly string[]): void => {
    const tools: Record<string, boolean> = {};
    prototype[method] = function (name: string, ...rest: unknown[]) {
      const tool = hidden.includes(name) ? undefined : original.call(this, name, ...rest);
      tools[name] = tool !== undefined;
      return tool;
    };
    const sample = { name: section.name, text: definition.text(context), tools };
    const key = JSON.stringify(tools);
    if (samples.has(key) || samples.size >= MAX_SAMPLES) return;
    samples.set(key, sample);
    for (const name of Object.keys(tools)) if (tools[name]) render([...hidden, name]);
  };
  try {
    render([]);
  } finally {
    prototype[method] = original;
  }
  // A listener of the assembly may have changed the text, and then only the assembled text is known.
  const [first] = samples.values();
  return first?.text === section.text ? [...samples.values()] : [{ ...section, tools: first?.tools }];
}
