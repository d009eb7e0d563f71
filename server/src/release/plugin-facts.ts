import { t } from '@vscode/l10n';
import { isRecord, own, mapValues } from '../base/collections';
import { SKILL_NAME } from '../schema/formats';
import { amend, ANY, object, text, type Schema } from '../schema/schema';
import { UNKNOWN } from '../yaml/static-value';
import { dsh, type Catalog, type Plugin, type Registration } from './catalog';

/** A row's config with defaults filled in. A value that only running code could tell is `UNKNOWN`. */
export type Config = Readonly<Record<string, unknown>>;

export interface Conflict {
  /** The keys involved, the likeliest culprit first. */
  readonly keys: readonly string[];
  readonly message: string;
}

/** What neither a plugin's schema nor mounting it can show. */
export interface PluginFacts {
  /** For a plugin that has no schema. */
  readonly schema?: Schema;
  /** Checks made in code and the roles of values, by dotted path. `*` is any item; the empty path is the config. */
  readonly refine?: Readonly<Record<string, Partial<Schema>>>;
  /** Registrations that trials cannot generalize. `seen` is what mounting showed. */
  registers?(config: Config, seen: readonly Registration[]): readonly Registration[];
  /** `keys` are those of the release's schema. */
  conflicts?(config: Config, keys: Readonly<Record<string, Schema>>): readonly (Conflict | false)[];
  /** Services that it waits for because its config names them. */
  needs?(config: Config): string[];
  /** Tools that it registers in a `ctx.inject` callback, where an exception is logged and the row still starts. */
  readonly deferredTools?: RegExp;
  /** It claims something of the whole process, so a second copy fails even in a realm of its own. */
  readonly isUnique?: boolean;
  /** It looks like a plugin, but is only a base for plugins and fails to start. */
  readonly isAbstract?: boolean;
}

const POSITIVE = { min: 1, step: 1 };
const NATURAL = { min: 0, step: 1 };
const ABOVE_ZERO = { above: 0 };
const LONGEST_TIMER = { max: 2 ** 31 - 1 };
const RATIO = { above: 0, max: 1 };
const NON_BLANK = { nonBlank: true };
const PROMPT = { role: 'prompt' } as const;

const each = (keys: string, extras: Partial<Schema>): Record<string, Partial<Schema>> =>
  Object.fromEntries(keys.split(' ').map((key) => [key, extras]));

const named = (kind: Registration['kind'], name: unknown, extras?: Partial<Registration>): Registration[] =>
  typeof name === 'string' ? [{ kind, name, ...extras }] : [];

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Replaces the registrations of one kind with those that the config names. */
const namedBy =
  (kind: Registration['kind'], getNames: (config: Config) => unknown): NonNullable<PluginFacts['registers']> =>
  (config, seen) => [
    ...seen.filter((item) => item.kind !== kind),
    ...[getNames(config)].flat().flatMap((name) => named(kind, name)),
  ];

const listKeys = (value: unknown): string[] => Object.keys(isRecord(value) ? value : {});

/** Keeps the registrations that `isSwitched` selects only while the config key `key` is not false. */
const switchedBy = (
  key: string,
  isSwitched: (item: Registration) => boolean,
  config: Config,
  seen: readonly Registration[],
): Registration[] =>
  seen.flatMap((item) => {
    if (!isSwitched(item)) return item;
    return config[key] === false ? [] : { ...item, conditional: config[key] === UNKNOWN };
  });

function atMost(config: Config, small: string, large: string): Conflict | false {
  const [low, high] = [config[small], config[large]];
  const message = t('{0} ({1}) must not exceed {2} ({3}).', small, String(low), large, String(high));
  return typeof low === 'number' && typeof high === 'number' && low > high && { keys: [small, large], message };
}

/** Sections whose text is the config key that `keys` gives for their name. */
const sectionsFrom =
  (keys: Record<string, string>): NonNullable<PluginFacts['registers']> =>
  (config, seen) =>
    seen.map((item) => {
      const key = own(keys, item.name);
      return key ? { ...item, text: textOf(config[key] ?? '') } : item;
    });

const subagentProvider: PluginFacts = { registers: namedBy('subagent-provider', ({ providerName }) => providerName) };
const PRESENTATION: Registration = { kind: 'presentation', name: 'mode' };
const shell: PluginFacts = {
  refine: {
    ...each('timeoutMs maxTimeoutMs maxOutputBytes maxSpillBytes', ABOVE_ZERO),
    graceMs: { ...ABOVE_ZERO, ...LONGEST_TIMER },
  },
};
const takesNoKeys: PluginFacts = { schema: object({}, { closed: true }) };
const PRUNE_MARKER_LENGTH = 39;

const forAll = (names: string, facts: PluginFacts): Record<string, PluginFacts> =>
  Object.fromEntries(names.split(' ').map((name) => [dsh(name), facts]));

const repeats = (key: string, items: unknown): Conflict | false =>
  Array.isArray(items) &&
  !items.includes(UNKNOWN) &&
  new Set(items).size < items.length && { keys: [key], message: t('{0} must not repeat an item.', key) };

const findRatioConflict = (retain: unknown, threshold: unknown): Conflict | false =>
  typeof retain === 'number' &&
  typeof threshold === 'number' &&
  retain >= threshold && {
    keys: ['retainRatio', 'thresholdRatio'],
    message: t('retainRatio ({0}) must be less than thresholdRatio ({1}).', retain, threshold),
  };

function isTimeZone(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    return false;
  }
}

/** Source: the code of each package. A fact about a key that a release lacks has no effect there. */
const FACTS: Readonly<Record<string, PluginFacts>> = {
  ...forAll('bash-local bash-sandbox pwsh-local pwsh-sandbox', shell),
  ...forAll('token-meter llm-retry', takesNoKeys),
  ...forAll('tool-fs tool-schedule', { deferredTools: /^(read_image|schedule_\w+)$/ }),
  ...forAll('jobs settings', { isAbstract: true }),
  ...forAll(
    'agent agent-loop client-connection client-modules host-apiproxy message-feedback session-projection-cache workspace',
    { isUnique: true },
  ),
  '@deepseek-ai/cordis-plugin-timer': { isUnique: true },
  '@deepseek-ai/schemastery': { isAbstract: true },
  [dsh('storage-domain')]: {
    isUnique: true,
    needs: ({ backend }) => (typeof backend === 'string' ? [`storage.backend.${backend}`] : []),
  },
  [dsh('skill')]: { refine: { collectCacheMaxEntries: POSITIVE } },
  [dsh('spill-policy')]: { refine: { maxInlineBytes: NATURAL } },
  [dsh('session-reference')]: { refine: { maxReferences: { max: 3 } } },
  [dsh('session-title')]: { conflicts: (config) => [atMost(config, 'fallbackMaxBytes', 'maxTitleBytes')] },
  [dsh('code-runtime-worker-thread')]: {
    refine: { maxOutputBytes: { min: 4, step: 1 }, maxWallMs: LONGEST_TIMER },
  },
  [dsh('llm-deepseek')]: {
    conflicts: ({ thinking, reasoningEffort = 'off' }) => [
      thinking === 'disabled' &&
        reasoningEffort !== 'off' && {
          keys: ['reasoningEffort', 'thinking'],
          message: t('With thinking disabled, reasoningEffort can only be "off".'),
        },
    ],
  },
  [dsh('persona')]: {
    refine: each('text prefix suffix', PROMPT),
    registers: sectionsFrom({
      'deployment:persona': 'text',
      'deployment:persona-prefix': 'prefix',
      'deployment:persona-suffix': 'suffix',
    }),
  },
  [dsh('system-prompt')]: {
    refine: { ...each('persona personaPrefix personaSuffix', PROMPT), 'toolOrder.*': { role: 'tool' } },
    conflicts: (config) => [
      repeats('toolOrder', config.toolOrder),
      Array.isArray(config.toolOrder) &&
        !config.toolOrder.some((name) => name === '<unlisted-tools>' || name === UNKNOWN) && {
          keys: ['toolOrder'],
          message: t('toolOrder must hold "{0}", where the other tools go.', '<unlisted-tools>'),
        },
    ],
    registers: (config, seen) =>
      sectionsFrom({
        'deployment:persona': 'persona',
        'deployment:persona-prefix': 'personaPrefix',
        'deployment:persona-suffix': 'personaSuffix',
      })(
        config,
        switchedBy('includeHarnessIdentity', ({ name }) => name === 'harness:identity', config, seen),
      ),
  },
  [dsh('web-app')]: {
    registers: (config, seen) => switchedBy('surfaceContext', ({ kind }) => kind === 'section', config, seen),
  },
  [dsh('agent-default-model')]: { refine: { provider: { role: 'model-provider' } } },
  [dsh('llm-pi-ai')]: { registers: namedBy('model-provider', ({ providers }) => listKeys(providers)) },
  [dsh('llm-pi-ai/provider')]: { registers: namedBy('model-provider', ({ provider }) => provider) },
  [dsh('web')]: { refine: { searchProvider: { role: 'search-provider' }, fetchProvider: { role: 'fetch-provider' } } },
  [dsh('permission-presets')]: {
    refine: { defaultPreset: { role: 'permission-preset' } },
    registers: namedBy('permission-preset', ({ presets }) => listKeys(presets)),
  },
  [dsh('plan-mode')]: {
    schema: object({ section: text({ required: true, ...NON_BLANK, ...PROMPT }) }, { closed: true }),
  },
  [dsh('agent-presets')]: { refine: { default: { role: 'preset' }, 'roots.*.path': { role: 'path' } } },
  [dsh('agent-preset-registry')]: { refine: each('default selectedDefault', { role: 'preset' }) },
  [dsh('agent-preset')]: { refine: { id: NON_BLANK, plugins: { role: 'rows', inner: ANY } } },
  [dsh('agent-tool-presentation')]: {
    // Other modes are declared once the code runtime is there, where a failure no longer stops the mount.
    registers: ({ mode }, seen) => [
      { ...PRESENTATION, ...(mode !== 'native' && { conditional: true }) },
      ...seen.filter(({ kind }) => kind !== 'presentation'),
    ],
  },
  ...forAll('tool-executor-native tool-executor-ptc', { registers: namedBy('presentation', () => PRESENTATION.name) }),
  [dsh('tool-registry-native')]: { refine: { 'allow.*': { role: 'tool' } } },
  // It adds the row of whichever picker suits the machine.
  [dsh('host-directory-picker-auto')]: { registers: () => named('service', 'directoryPicker') },
  [dsh('tool-fs-search')]: { refine: { graceMs: LONGEST_TIMER } },
  [dsh('tool-jobs')]: { conflicts: (config) => [atMost(config, 'waitTimeoutMs', 'maxWaitTimeoutMs')] },
  [dsh('tool-skill')]: {
    refine: {
      catalogDescriptionMaxLength: { min: 3 },
      'excludedSkills.*': { role: 'skill', pattern: { source: SKILL_NAME.source } },
    },
  },
  [dsh('tool-ralph')]: { refine: { subagentProvider: { role: 'subagent-provider', ...NON_BLANK } } },
  [dsh('tool-subagent')]: {
    refine: {
      provider: { role: 'subagent-provider' },
      persona: PROMPT,
      ...each('toolFilter.allow.* toolFilter.deny.*', { role: 'tool' }),
      'allowedAgentPresets.*': { role: 'preset' },
      agentPreset: { role: 'preset' },
    },
    needs: ({ modelSelectionSettings }) => (modelSelectionSettings === true ? ['subagentModelSelection'] : []),
    conflicts: ({ toolFilter, agentPreset, allowedAgentPresets: allowed }, keys) => [
      repeats('allowedAgentPresets', allowed),
      typeof agentPreset === 'string' &&
        Array.isArray(allowed) &&
        !allowed.some((id) => id === agentPreset || id === UNKNOWN) && {
          keys: ['agentPreset', 'allowedAgentPresets'],
          message: t('allowedAgentPresets must include the agentPreset "{0}".', agentPreset),
        },
      'toolFilter' in keys &&
        (toolFilter === null ||
          (isRecord(toolFilter) && toolFilter.allow === undefined && toolFilter.deny === undefined)) && {
          keys: ['toolFilter'],
          message: t('toolFilter must have allow or deny.'),
        },
    ],
  },
  [dsh('tool-cordis')]: {
    // With the dynamic runner, each copy registers the same providers in a registry that all presets share.
    registers: (_config, seen) => [
      ...seen,
      ...named('inspect-provider', seen.some(({ name }) => name === 'cordis_define') && 'Service'),
    ],
  },
  [dsh('workflow-worker-thread')]: { refine: { provider: { role: 'subagent-provider' } } },
  [dsh('workflow-ptc')]: { refine: { provider: { role: 'subagent-provider' } } },
  [dsh('subagent-spawn-in-process')]: subagentProvider,
  [dsh('subagent-fork-in-process')]: subagentProvider,
  [dsh('skill-filesystem')]: { refine: each('customSkillDirs.* bundledSkillDir dshHome agentsHome', { role: 'path' }) },
  [dsh('compaction-basic')]: {
    refine: {
      'modelPolicies.*': { closed: true },
      ...each(
        'thresholdRatio retainRatio quoteRatio modelPolicies.*.thresholdRatio modelPolicies.*.retainRatio',
        RATIO,
      ),
    },
    conflicts: (
      {
        retainRatio,
        retainTokens,
        retainTail,
        maxTokens,
        minSummaryTokens,
        thresholdRatio,
        summarizationProvider,
        summarizationModel,
        modelPolicies,
      },
      keys,
    ) => [
      repeats(
        'modelPolicies',
        [modelPolicies]
          .flat()
          .filter(isRecord)
          .map(({ provider, model }) =>
            typeof provider === 'string' && typeof model === 'string' ? `${provider}/${model}` : UNKNOWN,
          ),
      ),
      retainRatio !== undefined &&
        retainTokens !== undefined && {
          keys: ['retainTokens'],
          message: t('Set retainRatio or retainTokens, not both.'),
        },
      atMost({ maxTokens: maxTokens ?? 65_536, minSummaryTokens }, 'minSummaryTokens', 'maxTokens'),
      // The release that added `retainTail` also raised the default threshold.
      retainTokens === undefined &&
        (!('retainTail' in keys) || retainTail === true) &&
        findRatioConflict(retainRatio ?? 0.16, thresholdRatio ?? ('retainTail' in keys ? 0.9 : 0.8)),
      (typeof summarizationProvider !== typeof summarizationModel ||
        !summarizationProvider !== !summarizationModel) && {
        keys: ['summarizationProvider', 'summarizationModel'],
        message: t('Set summarizationProvider and summarizationModel together.'),
      },
    ],
  },
  [dsh('compaction-tool-result-pruner')]: {
    conflicts: ({ headChars: head, tailChars: tail, thresholdChars: threshold }) => [
      typeof head === 'number' &&
        typeof tail === 'number' &&
        typeof threshold === 'number' &&
        head + tail + PRUNE_MARKER_LENGTH > threshold && {
          keys: ['thresholdChars', 'headChars', 'tailChars'],
          message: t(
            'thresholdChars must be at least {0}: headChars, tailChars and the marker between them.',
            head + tail + PRUNE_MARKER_LENGTH,
          ),
        },
    ],
  },
  [dsh('terminal-bash')]: {
    registers: namedBy('terminal-backend', ({ backendType }) => backendType),
    conflicts: (config) => [
      atMost(config, 'maxReadBytes', 'scrollbackMaxBytes'),
      atMost(config, 'pollIntervalMs', 'handoffGraceMs'),
      config.promptTailGraceMs !== 0 && atMost(config, 'pollIntervalMs', 'promptTailGraceMs'),
    ],
  },
  [dsh('fs-local')]: { refine: { diffBasisMaxBytes: { ...POSITIVE, max: 536_870_888 }, cwd: { role: 'path' } } },
  ...forAll('time-context latest-reminder', {
    conflicts: ({ timeZone }) => [
      typeof timeZone === 'string' &&
        !isTimeZone(timeZone) && {
          keys: ['timeZone'],
          message: t('timeZone must name a zone such as "Asia/Shanghai".'),
        },
    ],
  }),
  [dsh('repeat-tool-reminder')]: {
    refine: { thresholds: { min: 1 }, 'thresholds.*': { min: 2, step: 1 }, argumentsPreviewChars: POSITIVE },
    conflicts: ({ thresholds }) => [repeats('thresholds', thresholds)],
  },
  [dsh('mcp-manager')]: { registers: namedBy('mcp-server', ({ servers }) => listKeys(servers)) },
  [dsh('mcp-manager/server')]: { registers: namedBy('mcp-server', ({ serverName }) => serverName) },
  [dsh('mcp-client')]: {
    refine: {
      ...each(' transport', { required: true }),
      reconnect: { closed: true },
      ...each('args.* cwd', { role: 'path' }),
    },
    registers: namedBy('mcp-server', ({ serverName }) => serverName),
    conflicts: ({ reconnect }) => {
      const conflict =
        isRecord(reconnect) &&
        atMost({ initialDelayMs: 500, maxDelayMs: 30_000, ...reconnect }, 'initialDelayMs', 'maxDelayMs');
      return [conflict && { ...conflict, keys: ['reconnect'] }];
    },
  },
};

export function factsOf(specifier: string | undefined): PluginFacts | undefined {
  return own(FACTS, specifier ?? '');
}

/** The plugin with the checks that its code makes, found by trials or listed above, added to its schema. */
export function refined(specifier: string, plugin: Plugin): Plugin {
  const facts = factsOf(specifier);
  let config = plugin.config ?? facts?.schema;
  if (!config || !(facts || plugin.constraints)) return plugin;
  for (const [path, extras] of [plugin.constraints, facts?.refine].flatMap((parts) => Object.entries(parts ?? {}))) {
    config = amend(config, path ? path.split('.') : [], (part) => part && { ...part, ...extras });
  }
  return { ...plugin, config };
}

export function withFacts(catalog: Catalog): Catalog {
  return { ...catalog, plugins: mapValues(catalog.plugins, (plugin, name) => refined(name, plugin)) };
}
