import { t } from '@vscode/l10n';
import { sentences } from '../../base/sentences';
import { installAdvice } from '../../edits/prompt-profiles/writable';
import { needsMending } from '../../edits/writable';
import { PROMPT_PROFILES } from '../../model/companions/prompt-profiles';
import type { Home } from '../../model/home/home';
import { anchorsOf } from '../../model/prompt-profiles/anchors';
import { isFromBundle, libraryOf, writtenBody, type Entry, type Library } from '../../model/prompt-profiles/library';
import type { Anchor } from '../../model/prompt-profiles/placement';
import { skipByText, skipForAll } from '../../model/prompt-profiles/skips';
import { profileFor, workspaceAt, workspacesOf } from '../../model/prompt-profiles/workspaces';
import { locate, type FileLocation } from '../location';
import { variablesOf } from '../preview/variables';

export interface EntryView {
  readonly key: string;
  readonly id: string;
  readonly title: string;
  readonly state: Entry['state'];
  /** The layer that inserts it. */
  readonly source: string;
  /** `user` is the profile's patch. A `later` layer is out of an override's reach. */
  readonly owner: 'user' | 'bundle' | 'later';
  readonly isOverridden: boolean;
  /** A later row has its id. */
  readonly isHidden: boolean;
  readonly at?: FileLocation;
}

export interface SectionView extends EntryView {
  /** Absent where a script gives it. */
  readonly body?: string;
  /** The keys of the profiles that use it. */
  readonly usedIn: readonly string[];
  /** Why its text would make the plugin skip it. */
  readonly problem?: string;
}

export interface ReferenceView {
  readonly id: string;
  readonly order: number;
  readonly scope: string;
  readonly index: number;
  /** Why no session gets it. */
  readonly problem?: string;
}

export interface ProfileView extends EntryView {
  readonly references: readonly ReferenceView[];
}

export interface WorkspaceView {
  /** Its id where DSH lists it, and otherwise its key in `lastByWorkspace`. */
  readonly key: string;
  readonly title?: string;
  readonly path?: string;
  /** Empty for no profile, and absent where the default applies. */
  readonly choice?: string;
  /** The id of the profile that its new sessions get. */
  readonly gets?: string;
}

/** All that the editor, the tree and the command line show of a profile's prompt sections. */
export interface Overview {
  readonly patchPath: string;
  /** The patch has unsaved text in the text editor, so changes are made there and DSH does not see them yet. */
  readonly isUnsaved: boolean;
  /** Why the plugin would not see what is written. */
  readonly problem?: string;
  readonly defaultId: string;
  readonly sections: readonly SectionView[];
  readonly profiles: readonly ProfileView[];
  readonly workspaces: readonly WorkspaceView[];
  readonly anchors: readonly Anchor[];
  readonly variables: readonly string[];
}

export function overview({ host }: Home, isUnsaved = false): Overview {
  const library = libraryOf(host);
  const variables = variablesOf(host.mount);
  const samples = Object.fromEntries(variables.map((name) => [name, name]));
  const textProblems = new Map(library.sections.all.map((item) => [item, skipByText(item.body, samples)?.message]));
  const textProblemOf = (id: string): string | undefined => {
    const section = library.sections.get(id);
    return section && textProblems.get(section);
  };
  return {
    patchPath: host.patchPath,
    isUnsaved,
    problem: problemOf(library),
    defaultId: library.defaultId,
    sections: library.sections.all.map((section) => ({
      ...entryView(library, section),
      body: writtenBody(section),
      usedIn: library.usersOf(section.id).map(({ key }) => key),
      problem: textProblems.get(section),
    })),
    profiles: library.profiles.all.map((profile) => ({
      ...entryView(library, profile),
      references: profile.references.map((reference) => {
        const { id, order, scope, index } = reference;
        return { id, order, scope, index, problem: skipForAll(library, reference)?.message ?? textProblemOf(id) };
      }),
    })),
    workspaces: workspaceViews(library),
    anchors: anchorsOf(host),
    variables,
  };
}

function entryView(library: Library, entry: Entry): EntryView {
  const { kind, key, id, title, state, layer, instance } = entry;
  const live = instance.row.get('config');
  return {
    key,
    id,
    title,
    state,
    source: layer?.label ?? '',
    owner: isFromBundle(entry) ? 'bundle' : layer?.origin === 'profile' ? 'user' : 'later',
    isOverridden: !!live && live.parent !== instance.row.node,
    isHidden: state === 'on' && library.shelf(kind).get(id) !== entry,
    at: locate(live ?? instance.row.head),
  };
}

function problemOf(library: Library): string | undefined {
  const { host, main, isInstalled } = library;
  const broken = host.layers().find(({ file }) => file.yaml.problems.length > 0);
  if (broken) return needsMending(broken.file).message;
  if (!isInstalled) return sentences(t('{0} is not installed.', PROMPT_PROFILES), installAdvice(library));
  if (!main) return sentences(t('The host has no row for {0}.', PROMPT_PROFILES), installAdvice(library));
  return main.enabled === false ? t('This does nothing while the host row "{0}" is off.', main.row.label) : undefined;
}

function workspaceViews(library: Library): WorkspaceView[] {
  const { host, choices } = library;
  const known = workspacesOf(host) ?? [];
  const view = (keys: string[], details: Pick<WorkspaceView, 'title' | 'path'> = {}): WorkspaceView => ({
    key: keys[0] as string,
    ...details,
    choice: keys.map((key) => choices.get(key)).find((id) => id !== undefined),
    gets: profileFor(library, keys)?.id,
  });
  const owners = new Map([...choices.keys()].map((key) => [key, workspaceAt(host, known, key)]));
  return [
    ...known.map(({ id, title, path }) => view([id, path], { title, path })),
    ...[...owners].filter(([, owner]) => !owner).map(([key]) => view([key])),
  ];
}
