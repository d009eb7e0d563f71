import path from 'node:path';

/** The path functions of one platform, so that tests can try those of Windows anywhere. */
export type PlatformPath = typeof path.posix;

/** Whether `inner` is `outer` or lies under it. */
export function isWithin(outer: string, inner: string, paths: PlatformPath = path): boolean {
  const relative = paths.relative(outer, inner);
  return relative !== '..' && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

/** Whether a file belongs to an installed package, which the next install would put back. */
export const isInPackage = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);

/** A folder and those above it, nearest first. */
export function* upwardFrom(directory: string): Iterable<string> {
  yield directory;
  for (let above = path.dirname(directory); above !== directory; above = path.dirname(above)) yield (directory = above);
}

/** A relative path as it is written in YAML and URLs. */
export function relativeUrlPath(from: string, to: string): string {
  return path.relative(from, to).split(path.sep).join('/');
}

/** Expands a leading `~` as DSH does. */
export function expandTilde(text: string, userHome: string): string {
  return /^~($|[\\/])/.test(text) ? path.join(userHome, text.slice(1)) : text;
}

/** One spelling for one file: editors lower-case a Windows drive letter, and Node does not. */
export function canonical(file: string, paths: PlatformPath = path): string {
  return paths.resolve(file).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}
