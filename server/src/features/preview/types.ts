import type { Platform } from '../../model/code/script-scope';
import type { FileLocation } from '../location';

export type Variables = Readonly<Record<string, string>>;

export interface PreviewOptions {
  readonly platform?: Platform;
  readonly release?: string;
  /** Sample values. */
  readonly variables?: Variables;
}

export interface FromRow {
  readonly row: string;
  readonly isOnHost: boolean;
  readonly at?: FileLocation;
}

export interface PreviewSection extends FromRow {
  readonly name: string;
  /** What its author calls it, if it is a prompt profile's. */
  readonly title?: string;
  readonly order: number | null;
  /** Null where only running code could tell. */
  readonly text: string | null;
  /** In characters; for unknown text, an estimate if there is one. */
  readonly size: number | null;
  /** `maybe` hangs on a gate or on code that we cannot read. */
  readonly status: 'sent' | 'maybe' | 'later' | 'discarded' | 'fails';
  readonly reason?: string;
  /** Its text is written in a row or in a local plugin, rather than built into a package. */
  readonly isAuthored?: boolean;
}

export interface PreviewTool extends FromRow {
  readonly name: string;
  readonly description?: string;
  /** Of its schema, in characters. */
  readonly size: number | null;
  readonly isSure: boolean;
  /** Its schema is sent to the model. In Code Mode, the others are reached through `run_code`. */
  readonly isDirect: boolean;
  /** Only an exact preview has it. */
  readonly parameters?: unknown;
}

export interface PreviewSkill {
  readonly name: string;
  readonly description?: string;
  readonly isForModel: boolean;
  readonly source: string;
  readonly at?: FileLocation;
}

export interface PreviewSubagent extends FromRow {
  readonly tool: string;
  readonly provider: string | null;
  /** The preset that it runs, in releases where it need not be this one. */
  readonly preset?: string;
  /** Absent where it keeps the preset's, and null where only running code could tell. */
  readonly persona?: string | null;
  /** Those of the preset's that pass its filter; absent and null as for `persona`. */
  readonly tools?: readonly string[] | null;
  /** Those that only a subagent has. */
  readonly extraTools: readonly string[];
  readonly fault?: string;
}

export interface ServiceNeed {
  readonly service: string;
  readonly from: 'host' | 'preset' | 'nowhere' | 'unknown';
  /** The row that provides it. */
  readonly at?: FileLocation;
}

export interface ServiceBox extends FromRow {
  /** Rows that give the same label share a realm. */
  readonly isolates: readonly { readonly service: string; readonly label?: string }[];
  /** DSH refuses a service that a preset provides outside a realm. */
  readonly provides: readonly { readonly service: string; readonly isIsolated: boolean }[];
  readonly needs: readonly ServiceNeed[];
  readonly children: readonly ServiceBox[];
}

export interface Preview {
  readonly id: string;
  readonly name: string;
  readonly release: string;
  readonly platform: Platform;
  readonly variables: Variables;
  readonly sections: readonly PreviewSection[];
  /** The whole prompt, with a labelled gap for each section whose text is unknown. */
  readonly text: string;
  readonly tools: readonly PreviewTool[];
  /** How the model is offered its tools: directly, through `run_code`, or both. */
  readonly presentation: 'native' | 'code' | 'both';
  readonly skills: readonly PreviewSkill[];
  readonly subagents: readonly PreviewSubagent[];
  readonly services: readonly ServiceBox[];
  /** Rows that may add more than we can see, such as MCP servers. */
  readonly unknown: readonly (FromRow & { readonly reason: string })[];
  readonly errors: readonly { readonly message: string; readonly at?: FileLocation }[];
}

/** The parts of a preview as the real DSH gave them. */
export type ExactPreview = Pick<Preview, 'variables' | 'sections' | 'text' | 'tools' | 'skills'>;

export const isSent = ({ status }: PreviewSection): boolean => status === 'sent' || status === 'fails';
