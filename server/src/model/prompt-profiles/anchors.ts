import { derived } from '../../base/memo';
import { ROLES } from '../../release/roles';
import type { SourceFile } from '../../yaml/source-file';
import { ANCHORS } from '../companions/prompt-profiles';
import type { Host } from '../home/host';
import type { Anchor } from './placement';

const USUAL: readonly Anchor[] = ANCHORS.map(([name, , order]) => ({ name, order }));

/** The plugin reads `SECTION_ORDERS` out of the text of DSH's code, and only if every line is a plain number. */
const anchorsIn = derived(({ text }: SourceFile): readonly Anchor[] => {
  const lines = /const SECTION_ORDERS = \{([^}]*)\};/.exec(text)?.[1]?.trim().split('\n') ?? [];
  const pairs = lines.map((line) => /^([\w$]+)\s*:\s*(-?[\d.e+-]+),?$/.exec(line.trim()));
  const orders = new Map(pairs.map((pair) => [pair?.[1], Number(pair?.[2])]));
  if (orders.size === 0 || ![...orders.values()].every(Number.isFinite)) return USUAL;
  return ANCHORS.flatMap(([name, key]) =>
    orders.has(key) ? [{ name, order: orders.get(key) as number }] : [],
  ).toSorted((a, b) => a.order - b.order);
});

/** The anchors with the orders that the plugin would give them on this host, lowest first. */
export function anchorsOf(host: Host): readonly Anchor[] {
  const path = host.resolvePackageFile(ROLES.systemPrompt);
  const file = path ? host.setup.files.read(path) : undefined;
  return file ? anchorsIn(file) : USUAL;
}
