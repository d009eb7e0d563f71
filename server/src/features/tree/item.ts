import type { FileLocation } from '../location';

/** What a tree item stands for. Commands get it as their argument. */
export interface Subject {
  readonly preset?: string;
  readonly row?: string;
  /** The path of its file. */
  readonly skill?: string;
  readonly folder?: 'skills' | 'host' | 'layers' | 'stranded' | 'migrated' | 'settings' | 'prompts';
  readonly path?: string;
  /** The release to migrate to. */
  readonly to?: string;
  /** A key of a host row's config, and an item of the list that it holds. */
  readonly setting?: string;
  readonly item?: string;
  /** A part of the prompt profile editor. */
  readonly tab?: 'profiles' | 'sections' | 'preview' | 'workspaces' | 'sessions';
  readonly promptProfile?: string;
  readonly promptSection?: string;
}

export interface TreeItem {
  readonly subject: Subject;
  readonly label: string;
  readonly description?: string;
  /** Plain text. */
  readonly tooltip?: string;
  /** A codicon's name. */
  readonly icon?: string;
  readonly tone?: 'error' | 'warning' | 'muted';
  /** Words for menus to match, the kind of item first. */
  readonly traits: readonly (string | false | undefined)[];
  readonly checked?: boolean;
  readonly expansion?: 'collapsed' | 'expanded';
  readonly at?: FileLocation;
  /** What a click runs on its subject, in place of going to `at`. */
  readonly command?: string;
}

export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n');
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
