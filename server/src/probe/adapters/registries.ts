import type { Registration, ToolSchema } from '../../release/catalog';
import type { Internal, ModuleName } from './launcher';

interface RegistryMethod {
  readonly module: ModuleName;
  readonly method: string;
  readonly kind: Registration['kind'];
  /** The registered names, given the first argument. By default its `name`, or the argument itself. */
  getNames?(argument: Internal): string[];
}

/** The methods through which plugins register things. One that a release lacks is skipped. */
export const REGISTRY_METHODS: readonly RegistryMethod[] = [
  { module: 'tools', method: 'register', kind: 'tool' },
  {
    module: 'tools',
    method: 'include',
    kind: 'tool',
    getNames: (registry) => registry.getAll().map(({ name }: Internal) => name),
  },
  { module: 'tools', method: 'setRoot', kind: 'presentation', getNames: () => ['mode'] },
  { module: 'systemPrompt', method: 'section', kind: 'section' },
  { module: 'systemPrompt', method: 'context', kind: 'context' },
  { module: 'systemPrompt', method: 'variable', kind: 'variable' },
  { module: 'commands', method: 'register', kind: 'command' },
  { module: 'skills', method: 'register', kind: 'skill' },
  { module: 'subagents', method: 'registerProvider', kind: 'subagent-provider' },
  { module: 'llm', method: 'registerAdapter', kind: 'model-provider', getNames: (providers) => [...providers] },
  { module: 'web', method: 'registerSearchProvider', kind: 'search-provider', getNames: ({ id }) => [id] },
  { module: 'web', method: 'registerFetchProvider', kind: 'fetch-provider', getNames: ({ id }) => [id] },
];

/** Packages that register on behalf of their caller. */
export const REGISTRY_PACKAGE = /^@deepseek-ai\/(cordis|dsh-(tools|system-prompt|scope|skill|commands))$/;

/** The method of the `tools` service that finds a registered tool, whether or not the model is offered it. */
export const getToolLookupMethod = (tools: Internal): string => (tools.getRegistration ? 'getRegistration' : 'get');

/** The tools that are registered for `agent`, before Code Mode or an allow list hides any. */
export function readRegisteredTools(tools: Internal, agent: Internal): ToolSchema[] {
  const definitions: Internal[] = tools.schemas?.(agent) ?? (tools.registrations ?? tools).getAll(agent);
  return definitions.map(({ name, description, parameters }) => ({ name, description, parameters }));
}

export const listSessionEvents = ({ session }: Internal): Internal[] => session.snapshotEvents?.() ?? session.events;
