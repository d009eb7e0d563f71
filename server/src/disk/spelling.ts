import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { canonical } from '../base/paths';

// macOS and Windows usually find a file by its name in any case, and keep the case that it was given. macOS also
// takes a letter with an accent as the same whether it is one character or two.

export const folded = (path: string): string => path.normalize().toLowerCase();

function isFound(path: string): boolean {
  try {
    return !!fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

/** The name of a folder's entry as the folder lists it. */
function storedName(path: string): string {
  const [folder, name] = [dirname(path), basename(path)];
  const other = [name.normalize('NFD'), folded(name), name.toUpperCase()].find((spelling) => spelling !== name);
  // Where case matters, this spares listing the folder.
  if (!other || !isFound(join(folder, other)) || !isFound(path)) return name;
  try {
    const names = fs.readdirSync(folder);
    return names.includes(name) ? name : (names.find((stored) => folded(stored) === folded(name)) ?? name);
  } catch {
    return name;
  }
}

/** An absolute path in the case that the disk has for it. No link is followed, and what is missing stays as given. */
export function asStored(path: string): string {
  const folder = dirname(path);
  return folder === path ? path : join(asStored(folder), storedName(path));
}

/** The one spelling of a path that a user or an editor gave. */
export const storedPath = (given: string): string => asStored(canonical(given));
