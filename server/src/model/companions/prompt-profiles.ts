import { t } from '@vscode/l10n';
import type { Plugin } from '../../release/catalog';
import { dict, list, number, object, text, union, type Schema } from '../../schema/schema';
import type { Companion } from './companion';

// Source: knopki/dsh-prompt-profiles, src/host/entrypoints and src/host/domain, at 49eda6b and 0760e9b.

export const PROMPT_PROFILES = '@knopki/dsh-prompt-profiles';

export const KINDS = {
  section: { module: `${PROMPT_PROFILES}/section`, prefix: 'prompt-section-' },
  profile: { module: `${PROMPT_PROFILES}/profile`, prefix: 'prompt-profile-' },
} as const;
export type Kind = keyof typeof KINDS;

export const AUDIENCES = ['main', 'subagent', 'fork'] as const;
export type Audience = (typeof AUDIENCES)[number];

/** Who gets a section of each scope, and what the plugin calls leaving it out for the others. */
export const SCOPES = {
  inherit: { reaches: AUDIENCES, otherwise: undefined },
  'main-only': { reaches: ['main'], otherwise: 'main-only-in-subagent' },
  'subagents-only': { reaches: ['subagent'], otherwise: 'subagents-only-outside-subagent' },
} as const;
export type Scope = keyof typeof SCOPES;

export const describeScope = (scope: Scope): string =>
  ({
    inherit: t('The main agent, subagents and forks get it.'),
    'main-only': t('Only the main agent gets it; subagents and forks do not.'),
    'subagents-only': t('Only subagents get it; the main agent and forks do not.'),
  })[scope];

/**
 * The built-in sections that a profile's own are placed by: name, key in DSH's `SECTION_ORDERS`, and order in 0.1.7-rc.1.
 * No other section is an anchor, whatever its order.
 */
export const ANCHORS: readonly (readonly [string, string, number])[] = [
  ['harness:identity', 'HARNESS_IDENTITY', -1000],
  ['deployment:persona-prefix', 'DEPLOYMENT_PERSONA_PREFIX', 0],
  ['plan:policy', 'PLAN_POLICY', 500],
  ['team:policy', 'TEAM_POLICY', 600],
  ['tools:ptc-only', 'PTC_ONLY', 800],
  ['context:file-reference', 'FILE_REFERENCE', 900],
  ['tool:bash', 'TOOL_BASH', 1000],
  ['tool:pwsh', 'TOOL_PWSH', 1010],
  ['tool:read', 'TOOL_READ', 1100],
  ['tool:write', 'TOOL_WRITE', 1200],
  ['tool:edit', 'TOOL_EDIT', 1300],
  ['tool:glob', 'TOOL_GLOB', 1400],
  ['tool:grep', 'TOOL_GREP', 1500],
  ['tool:jobs', 'TOOL_JOBS', 1600],
  ['tool:web_search', 'TOOL_WEB_SEARCH', 2000],
  ['tool:web_fetch', 'TOOL_WEB_FETCH', 2100],
  ['tool:goal', 'TOOL_GOAL', 2400],
  ['tool:ralph', 'TOOL_RALPH', 2700],
  ['mcp-resource-servers', 'MCP_SERVERS', 3100],
  ['tools:sdk', 'TOOLS_SDK', 5000],
  ['ui:deliverable-file-references', 'DELIVERABLE_FILE_REFERENCES', 9000],
  ['app:web-surface', 'WEB_SURFACE', 10_100],
  ['deployment:persona-suffix', 'DEPLOYMENT_PERSONA_SUFFIX', 10_200],
];

const row = (description: string, keys: Record<string, Schema>): Plugin => ({
  description,
  config: object(keys),
  inject: [],
  registers: [],
  plane: 'host',
});

function reference(): Schema {
  const scopes = Object.keys(SCOPES).map((value): Schema => ({
    type: 'const',
    value,
    doc: describeScope(value as Scope),
  }));
  return object({
    id: text({ required: true, role: 'prompt-section', doc: t("The section's `config.id`, exactly.") }),
    order: number({
      required: true,
      doc: t('The section goes right after the last built-in anchor whose order is lower. The persona is at 0.'),
    }),
    scope: union(scopes, { default: 'inherit', doc: t('Which agents get the section.') }),
  });
}

export const promptProfiles: Companion = {
  plugins() {
    const title = text({ required: true, doc: t('What people see in lists. The model does not.') });
    return {
      [PROMPT_PROFILES]: row(t('Adds the sections of a prompt profile to each new session.'), {
        default: text({
          default: '',
          role: 'prompt-profile',
          doc: t('The profile for workspaces that have no choice of their own. Empty means none.'),
        }),
        lastByWorkspace: dict(text({ role: 'prompt-profile' }), {
          default: {},
          doc: t("The profile for each workspace. Empty means none. A workspace's id outranks its path."),
        }),
      }),
      [KINDS.section.module]: row(t('A reusable piece of the system prompt.'), {
        id: text({ required: true, min: 1, doc: t('What profiles call this section.') }),
        title,
        body: text({
          required: true,
          role: 'prompt',
          doc: t('The text for the model. One unknown or malformed variable drops all of it.'),
        }),
      }),
      [KINDS.profile.module]: row(t('An ordered choice of prompt sections.'), {
        id: text({ required: true, min: 1, doc: t('What `default` and `lastByWorkspace` call this profile.') }),
        title,
        sections: list(reference(), { default: [], doc: t('The sections of this profile.') }),
      }),
    };
  },
};
