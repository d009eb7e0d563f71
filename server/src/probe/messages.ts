import type { Plugin, Registration, SectionSample, SettingsSection, ToolSchema } from '../release/catalog';

/** What passes between us and the child process that runs DSH's code. */

export interface ImportTarget {
  readonly specifier: string;
  readonly file: string;
  readonly packageDirectory: string;
}

export interface ImportJob {
  readonly kind: 'import';
  readonly steps: readonly ImportTarget[];
}

export interface ImportReport {
  readonly specifier: string;
  /** Absent for a library, and after an error. */
  readonly plugin?: Plugin;
  readonly error?: string;
}

export interface ToolCall {
  readonly name: string;
  readonly arguments: unknown;
}

export interface ModelRequest {
  readonly prompt: string;
  readonly tools: readonly string[];
}

/** The preset that a new session gets when it names none. */
export const DEFAULT_PRESET = '@default';

export interface BootOptions {
  readonly installation: string;
  readonly profile: string;
  readonly overlays: readonly string[];
  /** Whether the profile takes the web app's arguments. True by default. */
  readonly isWebApp?: boolean;
}

export interface MountJob extends BootOptions {
  readonly kind: 'mount';
  /** Preset ids. */
  readonly steps: readonly string[];
  /** Keep each preset mounted, as a running DSH does, instead of starting the next afresh. */
  readonly together?: boolean;
  /** Send one message to a mock model, which makes these calls and then stops. */
  readonly turn?: readonly ToolCall[];
}

/** What the trials need to know of an imported plugin. */
export interface TrialPlugin extends Pick<Plugin, 'config' | 'inject' | 'plane' | 'example'> {
  readonly services: readonly string[];
  /** Each distinct config that a built-in preset gives it. */
  readonly builtInConfigs: readonly Readonly<Record<string, unknown>>[];
}

export interface IntrospectionJob extends BootOptions {
  readonly kind: 'introspect';
  /** Each step mounts one plugin in trial presets, or one built-in preset. */
  readonly steps: readonly ({ readonly plugin: string } | { readonly preset: string })[];
  readonly plugins: Readonly<Record<string, TrialPlugin>>;
  /** Also find the values that each plugin rejects, and the host plugins that fail in a preset. */
  readonly isThorough: boolean;
}

/** What one step showed, by plugin. `registers` is absent for a plugin that did not start. */
export type Observations = Readonly<
  Record<string, Partial<Pick<Plugin, 'registers' | 'samples' | 'inertKeys' | 'constraints' | 'clashesWithHost'>>>
>;

export interface RowReport {
  readonly id: string;
  readonly name: string;
  readonly state: string;
  readonly registers: readonly Registration[];
  /** As the plugin received it. */
  readonly config?: Record<string, unknown>;
  readonly error?: string;
}

export interface BootReport {
  /** DSH did not start. */
  readonly error?: string;
  readonly timedOut?: boolean;
  /** No adapter can boot this installation. */
  readonly isUnsupported?: boolean;
  readonly rows: readonly RowReport[];
  readonly launcherServices: readonly string[];
  readonly settings: Readonly<Record<string, SettingsSection>>;
  readonly presetIds: readonly string[];
  readonly logs: readonly string[];
}

export interface SectionReport {
  readonly name: string;
  readonly order?: number;
  /** Before variables are filled in. */
  readonly text: string;
  /** Its text for each combination of the tools that it looks up. Only introspection asks for this. */
  readonly samples?: readonly SectionSample[];
  /** The row that added it. */
  readonly row?: { readonly id: string; readonly name: string; readonly inPreset: boolean };
}

export interface PresetReport {
  readonly id: string;
  readonly failure?: {
    readonly phase: 'boot' | 'discovery' | 'mount' | 'prompt' | 'turn' | 'crash' | 'hang';
    readonly message: string;
  };
  readonly rows?: readonly RowReport[];
  /** The host's rows, with what they added for this session. Only introspection asks for this. */
  readonly hostRows?: readonly RowReport[];
  /** Those that the model can call, directly or in Code Mode. */
  readonly tools?: readonly ToolSchema[];
  /** As the model is offered them. */
  readonly modelTools?: readonly ToolSchema[];
  readonly skills?: readonly string[];
  /** Those of them that the model may load. */
  readonly modelSkills?: readonly string[];
  /** The name of each skill's provider. */
  readonly skillProviders?: Readonly<Record<string, string>>;
  readonly sections?: readonly SectionReport[];
  readonly variables?: Readonly<Record<string, string>>;
  readonly prompt?: string;
  /** What the mock model's calls returned. */
  readonly toolResults?: readonly string[];
  /** What the mock model was sent, by the agent and by its subagents. */
  readonly requests?: readonly ModelRequest[];
  /** Warnings and errors that DSH never prints. */
  readonly logs?: readonly string[];
}

export type Job = ImportJob | MountJob | IntrospectionJob;
export type WorkerMessage =
  | { readonly started: true }
  | { readonly boot: BootReport }
  | { readonly step: ImportReport | PresetReport | Observations }
  /** A process that has left the worker's group. */
  | { readonly detached: number }
  | { readonly done: true };

export const createFailedBoot = (details: Pick<BootReport, 'error'> & Partial<BootReport>): BootReport => ({
  rows: [],
  launcherServices: [],
  settings: {},
  presetIds: [],
  logs: [],
  ...details,
});
