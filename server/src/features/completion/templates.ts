import { t } from '@vscode/l10n';
import { CompletionItemKind } from 'vscode-languageserver-types';
import { GROUP } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { literal, type Suggestion } from './suggestion';

const template = (label: string, detail: string, ...lines: string[]): Suggestion => ({
  label,
  detail,
  kind: CompletionItemKind.Snippet,
  text: lines.join('\n'),
  rank: 2,
});

export function rowTemplates(): Suggestion[] {
  const mcp = ['id: mcp-${1:server}', `name: '${ROLES.mcpClient}'`, 'config:', '  serverName: ${1:server}'];
  return [
    template('row', t('a plugin row'), 'id: ${1:id}', 'name: $0'),
    template(
      'group',
      t('a group that isolates a service'),
      'id: ${1:group}',
      `name: ${GROUP}`,
      'group: true',
      'isolate:',
      '  ${2:service}: true',
      'config:',
      '  - id: ${3:id}',
      '    name: $0',
    ),
    template(
      'mcp',
      t('an MCP server that DSH starts'),
      ...mcp,
      '  transport: stdio',
      '  command: ${2:npx}',
      "  args: ['${3:-y}', '${4:package}']",
    ),
    template('mcp-http', t('an MCP server at a URL'), ...mcp, '  transport: streamable-http', '  url: ${2:https://}'),
  ];
}

export function entryTemplates(declaresPresets: boolean): Suggestion[] {
  const declaration = [
    'insert:',
    '  - id: preset-${1:id}',
    `    name: '${ROLES.declaration}'`,
    '    config:',
    '      id: ${1:id}',
    '      plugins:',
    '        - $0',
  ];
  return [
    template('insert-row', t('add a host row'), 'insert:', '  - id: ${1:id}', '    name: $0'),
    { ...template('override', t("replace a host row's config"), 'id: $1', 'config:', '  $0'), leadsOn: true },
    { ...template('disable', t('turn a host row off'), 'id: $1', 'disabled: true'), leadsOn: true },
    ...(declaresPresets ? [template('preset', t('declare a preset'), ...declaration)] : []),
  ];
}

const script = (code: string, detail: string, label = code): Suggestion => ({
  label: `!!js ${label}`,
  text: `!!js ${code}`,
  detail,
  kind: CompletionItemKind.Function,
  rank: 2,
});

export function gateTemplates(): Suggestion[] {
  return [
    script("process.platform === 'win32'", t('off on Windows')),
    script("process.platform !== 'win32'", t('only on Windows')),
    script("process.platform !== 'darwin'", t('only on macOS')),
    script("process.platform !== 'linux'", t('only on Linux')),
    script('"!process.env.${1:NAME}"', t('only when a variable is set'), '"!process.env.NAME"'),
  ];
}

export function valueTemplates(isPath: boolean): Suggestion[] {
  const beside = `${literal("process.getBuiltinModule('node:url')")}.fileURLToPath(new URL('\${1:skills/}', baseUrl))`;
  const paths = [
    script(beside, t('a path beside this file'), 'fileURLToPath(new URL(…, baseUrl))'),
    script("dshHomePath('${1:folder}')", t('a path in the DSH home'), 'dshHomePath(…)'),
  ];
  return [
    ...(isPath ? paths : []),
    script("process.env.${1:NAME} ?? ''", t('an environment variable'), "process.env.NAME ?? ''"),
  ];
}
