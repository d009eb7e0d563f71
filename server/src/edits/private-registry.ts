import { isolatingGroup } from './isolate';

// Up to 0.1.6, each `tool-cordis` row registers the same providers in one registry, so only the first ever mounts.

export const INSPECT_SERVICE = 'cordisInspect';
export const REGISTRY_FILE = 'cordis-inspect.mjs';

export const REGISTRY_CODE = `// Gives this preset an inspect registry of its own, so that it can share a DSH process with the built-in
// "cordis" preset, and with its own earlier copy after an edit. The browser's providers still come from the host.
export const inject = ['dynamicCordisRunner']

export function apply(ctx) {
  const host = ctx.root.get('cordisInspect')
  const own = new host.constructor(ctx)
  const list = own.list.bind(own)
  const query = own.query.bind(own)
  own.list = () => [...list(), ...host.list().filter(({ platform }) => platform === 'client')]
  own.query = (platform, ...rest) => (platform === 'client' ? host.query(platform, ...rest) : query(platform, ...rest))
}
`;

/** A group in which a `tool-cordis` row finds the registry of `REGISTRY_FILE`. `freshId` makes an id unique. */
export function withPrivateRegistry(row: unknown, freshId: (wanted: string) => string): Record<string, unknown> {
  const registry = { id: freshId('cordis-inspect'), name: `./${REGISTRY_FILE}` };
  return isolatingGroup(freshId('creator'), [INSPECT_SERVICE], [registry, row]);
}
