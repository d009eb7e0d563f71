import type { Schema } from '../schema/schema';

export const CATALOG_FORMAT = 2;

/** The name of a package that DSH ships. */
export const dsh = (name: string): string => `@deepseek-ai/dsh-${name}`;

export const OFFICIAL_SCOPE = '@deepseek-ai';

/** Whether DSH's publisher owns the package that `specifier` names. */
export const isOfficial = (specifier: string): boolean => specifier.startsWith(`${OFFICIAL_SCOPE}/`);

/** `dsh-tool-fs` for `@deepseek-ai/dsh-tool-fs`. */
export const shortName = (specifier: string): string => specifier.replace(/^@deepseek-ai\//, '');

/** Something that a plugin adds under a name that must be unique. */
export interface Registration {
  readonly kind:
    | 'service'
    | 'tool'
    | 'section'
    | 'context'
    | 'variable'
    | 'command'
    | 'skill'
    | 'skill-provider'
    | 'subagent-provider'
    | 'model-provider'
    | 'search-provider'
    | 'fetch-provider'
    | 'permission-preset'
    | 'terminal-backend'
    | 'presentation'
    | 'mcp-server'
    | 'inspect-provider';
  readonly name: string;
  /** A section's place in the prompt. */
  readonly order?: number;
  /** A section's text, where it is written out in the row or in a local file. */
  readonly text?: string;
  /** A local file's section that takes the place of all others. */
  readonly complete?: boolean;
  /** A section that is empty unless the agent has this tool. */
  readonly needsTool?: string;
  /** The code may not reach this registration. */
  readonly conditional?: boolean;
  /** It is made only if the config, with defaults, matches one of these. `null` matches an unset key. */
  readonly when?: readonly Readonly<Record<string, unknown>>[];
  /** Its name is `template` with the value of the config key `key` in place of `*`. */
  readonly nameFrom?: { readonly key: string; readonly template: string };
  /** A host tool that is registered, but that an ordinary session is not offered. */
  readonly isHidden?: boolean;
}

/** The services that a plugin, or a row, provides. */
export const servicesOf = ({ registers }: Pick<Plugin, 'registers'>): string[] =>
  registers.filter(({ kind }) => kind === 'service').map(({ name }) => name);

export interface ToolSchema {
  readonly name: string;
  readonly description?: string;
  readonly parameters?: unknown;
}

/** The text of a section under one set of conditions. */
export interface SectionSample {
  readonly name: string;
  readonly text: string;
  /** The tools that the text depends on, and whether the agent had each. */
  readonly tools?: Readonly<Record<string, boolean>>;
  /** For the Code Mode SDK, the digest of every tool schema that it was generated from. */
  readonly toolsDigest?: string;
}

/** What one row gave the model when DSH mounted it. It is DSH's prose, so snapshots have none. */
export interface Sample {
  /** With defaults filled in. */
  readonly config: Readonly<Record<string, unknown>>;
  readonly sections: readonly SectionSample[];
  readonly tools: readonly ToolSchema[];
}

export interface Plugin {
  readonly description?: string;
  readonly config?: Schema;
  readonly inject: readonly string[];
  readonly registers: readonly Registration[];
  /** It may register more than we know. */
  readonly open?: boolean;
  /** Where DSH's own files run it. */
  readonly plane?: 'host' | 'preset';
  /** A second copy fails while the host runs one. */
  readonly clashesWithHost?: boolean;
  /** How DSH's own presets configure it. */
  readonly example?: Readonly<Record<string, unknown>>;
  readonly samples?: readonly Sample[];
  /** Boolean and choice keys that change neither its registrations nor their text. */
  readonly inertKeys?: readonly string[];
  /** Checks that its code makes beyond its schema, by key. The empty key is the config itself. */
  readonly constraints?: Readonly<Record<string, Partial<Schema>>>;
  /** These facts come from another release. */
  readonly approximate?: boolean;
  /** It is known from its contract, so being in the catalog does not mean that it is installed. */
  readonly isCompanion?: boolean;
  /** A folder in its package whose skills it adds, below all others. */
  readonly skillFolder?: string;
}

export interface SettingsSection {
  readonly schema: Schema;
  /** The plugin whose config this section overrides. */
  readonly plugin: string;
}

/** What we know of one DSH release and a profile's own plugins. */
export interface Catalog {
  /** By module specifier. */
  readonly plugins: Readonly<Record<string, Plugin>>;
  /** Specifiers that import but are not plugins. */
  readonly libraries: readonly string[];
  /** Specifiers that are installed but could not be imported. */
  readonly failed?: readonly string[];
  /** The namespaces of `settings.yaml`. */
  readonly settings: Readonly<Record<string, SettingsSection>>;
  /** Services that exist before any row starts. */
  readonly launcherServices: readonly string[];
}

/** The one tool that the model is offered in Code Mode. */
export const RUN_CODE = 'run_code';
/** The section that declares the other tools in Code Mode. */
export const SDK_SECTION = 'tools:sdk';
/** The loader's built-in plugin that holds a list of rows. */
export const GROUP = 'cordis:group';
