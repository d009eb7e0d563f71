import type { Host } from '../home/host';
import { storedRecords } from '../home/storage';
import type { Library, Profile } from './library';

/** A folder that DSH lists in its sidebar. */
export interface DshWorkspace {
  readonly id: string;
  /** With links resolved. */
  readonly path: string;
  readonly title: string | undefined;
}

export const isWorkspaceId = (key: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(key);

/** Undefined when DSH's list of them cannot be read. */
export function workspacesOf(host: Host): DshWorkspace[] | undefined {
  return storedRecords(host, 'workspace', 'workspaces')?.flatMap(({ key, value: { path, title } }) =>
    typeof path === 'string' ? [{ id: key, path, title: typeof title === 'string' ? title : undefined }] : [],
  );
}

/** The workspace that a key of `lastByWorkspace` stands for, be it an id or a path. */
export function workspaceAt(host: Host, workspaces: readonly DshWorkspace[], key: string): DshWorkspace | undefined {
  const { files } = host.setup;
  const named = workspaces.find(({ id, path }) => id === key || path === key);
  if (named || !/[\\/]/.test(key) || !files.kind(key)) return named;
  const real = files.realPath(key);
  return workspaces.find(({ path }) => path === real);
}

/** The profile of a session whose workspace goes by these keys, strongest first. The first key that is present decides. */
export function profileFor({ choices, profiles, defaultId }: Library, keys: readonly string[]): Profile | undefined {
  const chosen = keys.map((key) => choices.get(key)).find((id) => id !== undefined);
  return chosen === '' ? undefined : (profiles.live(chosen ?? '') ?? profiles.live(defaultId));
}
