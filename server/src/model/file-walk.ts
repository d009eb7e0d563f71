import { basename, join } from 'node:path';
import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import type { DirectoryEntry, Files } from './files';
import { isCredentialsFile } from './secrets';

/** Whether a file is one that is never read, or a link to one. */
export const holdsCredentials = (files: Files, path: string): boolean =>
  [path, files.realPath(path)].some((name) => isCredentialsFile(basename(name)));

/** Every entry under a folder that is not itself a folder. Links are followed, but no folder is entered twice. */
export function* walkFiles(
  files: Files,
  root: string,
  skip: (name: string) => boolean = () => false,
): Iterable<DirectoryEntry & { path: string }> {
  if (files.kind(root) !== 'directory') return;
  const queue = [{ path: root, real: files.realPath(root), depth: 0 }];
  const seen = new Set(queue.map(({ real }) => real));
  for (const folder of queue) {
    if (seen.size > LIMITS.folders)
      throw new Refusal(t('{0} holds more than {1} folders. Name a smaller one.', root, LIMITS.folders));
    if (folder.depth > LIMITS.folderDepth)
      throw new Refusal(t('{0} is more than {1} folders deep.', folder.path, LIMITS.folderDepth));
    for (const entry of files.list(folder.path)) {
      if (skip(entry.name)) continue;
      const path = join(folder.path, entry.name);
      if (entry.kind !== 'directory') {
        yield { ...entry, path };
        continue;
      }
      const real = entry.isLink ? files.realPath(path) : join(folder.real, entry.name);
      if (!seen.has(real)) queue.push({ path, real, depth: folder.depth + 1 });
      seen.add(real);
    }
  }
}
