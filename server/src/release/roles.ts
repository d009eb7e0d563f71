import { dsh } from './catalog';

/** The DSH packages that the engine refers to, by their job. */
export const ROLES = {
  launcher: '@deepseek-ai/dsh',
  group: '@deepseek-ai/cordis-plugin-group',
  baseBundle: dsh('base'),
  webBundle: dsh('web-app'),
  directoryRoster: dsh('agent-presets'),
  declarationRoster: dsh('agent-preset-registry'),
  declaration: dsh('agent-preset'),
  settingsFile: dsh('settings-file'),
  jsonStorage: dsh('storage-json'),
  defaultModel: dsh('agent-default-model'),
  agentLoop: dsh('agent-loop'),
  systemPrompt: dsh('system-prompt'),
  persona: dsh('persona'),
  planMode: dsh('plan-mode'),
  tools: dsh('tools'),
  toolPresentation: dsh('agent-tool-presentation'),
  nativeRegistry: dsh('tool-registry-native'),
  packageInventory: dsh('plugin-package-inventory-deepseek'),
  mcpClient: dsh('mcp-client'),
  skillSource: dsh('skill-filesystem'),
  skillTool: dsh('tool-skill'),
  subagentTool: dsh('tool-subagent'),
  subagentReport: dsh('tool-subagent-report'),
  forkProvider: dsh('subagent-fork-in-process'),
  cordisTool: dsh('tool-cordis'),
} as const;

/** Upstream Cordis names that resolve to DSH's copies where `features.cordisAliases` holds. */
export function resolveCordisAlias(specifier: string): string {
  return specifier
    .replace(/^(cordis|cosmokit|schemastery)(?=$|\/)/, '@deepseek-ai/$1')
    .replace(/^@cordisjs\/(?=(include|group|timer|hmr|http|logger-console)($|\/))/, '@deepseek-ai/cordis-plugin-');
}
