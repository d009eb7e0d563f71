import { slugOf } from '../../base/slug';
import { KINDS, type Kind } from '../companions/prompt-profiles';

/** An id as the plugin completes one that was typed. */
export function fullId(kind: Kind, typed: string): string {
  const { prefix } = KINDS[kind];
  const name = typed.slice(typed.lastIndexOf(':') + 1).trim();
  return name.startsWith(prefix) ? name : prefix + name;
}

/** Eight hex digits, as the plugin makes them. */
export const randomToken = (): string => crypto.randomUUID().slice(0, 8);

/** An id that reads like the title, where that gives one that is free. */
export function freshId(kind: Kind, title: string, taken: readonly { id: string; key: string }[]): string {
  const slug = slugOf(title.slice(0, 40));
  const wanted = KINDS[kind].prefix + slug;
  return slug && !taken.some(({ id, key }) => id === wanted || key === wanted) ? wanted : fullId(kind, randomToken());
}
