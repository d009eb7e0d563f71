import historyJson from '../../../data/releases/history.json';
import { own } from '../base/collections';
import { isOlder } from './versions';

/** A plugin's specifier, the id of a host row of the `web` profile, or a specifier and a config key joined by a space. */
export type Subject = 'plugin' | 'row' | 'key';

/** Generated from the snapshots. For a key, the version is the first fully introspected release that shows the change. */
export type History = Readonly<
  Record<Subject, Readonly<Record<'added' | 'removed', Readonly<Record<string, string>>>>>
>;

const HISTORY: History = historyJson;

/** The release after `version` that adds `name`. */
export function findLaterAddition(subject: Subject, name: string, version: string): string | undefined {
  const added = own(HISTORY[subject].added, name);
  return added && isOlder(version, added) ? added : undefined;
}

/** The release up to `version` that removed `name`. */
export function findRemoval(subject: Subject, name: string, version: string): string | undefined {
  const removed = own(HISTORY[subject].removed, name);
  return removed && !isOlder(version, removed) ? removed : undefined;
}
