import type { Draft } from '../edits/draft';
import type { FileRole } from '../model/home/file-roles';
import type { Home } from '../model/home/home';
import type { Host } from '../model/home/host';
import type { Preset } from '../model/home/preset';
import type { Application } from '../model/rows/composition';
import type { Instance } from '../model/rows/instance';
import type { Mount } from '../model/rows/mount';
import type { Node, Span } from '../yaml/nodes';
import type { SourceFile } from '../yaml/source-file';

/** A promise. Error: DSH will reject this. Warning: DSH will run and lose what the author meant. The rest: advice, or we cannot know. */
export const SEVERITIES = ['error', 'warning', 'information', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const milder = (a: Severity, b: Severity): Severity => (SEVERITIES.indexOf(a) > SEVERITIES.indexOf(b) ? a : b);

/** DSH will reject it, or lose what was meant. */
export const isSerious = ({ severity }: { readonly severity: Severity }): boolean =>
  severity === 'error' || severity === 'warning';

export interface Fix {
  readonly title: string;
  /** One of several reasonable answers, so `--fix` leaves it to the author. */
  readonly isGuess?: boolean;
  apply(draft: Draft): void;
}

export interface Report {
  readonly at: Span;
  readonly severity: Severity;
  /** What is wrong, what DSH will do, and how to mend it. */
  readonly message: string;
  readonly related?: readonly { readonly at: Span; readonly message: string }[];
  readonly fixes?: readonly (Fix | undefined | false)[];
  /**
   * One mistake gives one finding. Later rules' findings on the same span are taken as its consequences and dropped, and so
   * are those inside this span (of these rules only, if any are named). The worst of them lends it its severity.
   */
  readonly explains?: { readonly within: Span; readonly rules?: readonly string[] };
  /** Where the mistake would be if this is only its consequence. A finding that explains that place explains this one. */
  readonly origin?: Span;
  /** Findings of one rule in one file with the same key have one cause, and are shown as the first. */
  readonly groupKey?: string;
  /** Its consequences do not raise its severity. */
  readonly isFinal?: boolean;
}

export interface Finding extends Report {
  readonly rule: string;
  readonly fixes: readonly Fix[];
  /** For a finding about rows, what DSH does when one of them fails. */
  readonly failure?: string;
}

export interface Check {
  readonly home: Home;
  report(report: Report): void;
}

export interface FileCheck extends Check {
  readonly file: SourceFile;
  readonly role: FileRole;
}

/** A check of one tree of rows: a preset's, or without `preset` the host's. */
export interface TreeCheck extends Check {
  readonly host: Host;
  readonly preset: Preset | undefined;
  readonly mount: Mount;
  /** A sentence on what DSH does when a row of this tree fails. */
  readonly failure: string;
}

export interface Rule {
  /** Stable: users write it in comments and settings. */
  readonly code: string;
  /** Its entry in `docs/rules.md`. */
  readonly about: string;
  /** Whether `row` and `start` report depends only on the row, its groups and its plugin, so an edit elsewhere cannot change it. */
  readonly isLocal?: boolean;
  file?(check: FileCheck): void;
  /** Every value in a preset or patch. It may look only within the top-level entry that holds the value. */
  node?(node: Node, check: FileCheck): void;
  /** Every row as written, on or off. */
  row?(instance: Instance, check: TreeCheck): void;
  /** What happens when a row starts. For a row that is off, or may be, the severity is lowered. */
  start?(instance: Instance, check: TreeCheck): void;
  /** How rows get on together. It runs again for each platform that a gate tells apart. */
  tree?(check: TreeCheck): void;
  /** Every entry of the user's patches. */
  entry?(application: Application, check: TreeCheck): void;
}
