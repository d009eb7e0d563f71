import { lstatSync, watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { addTo } from '../base/collections';
import { isWithin, upwardFrom } from '../base/paths';
import { errorCode } from './read-file';
import { writeTarget } from './write-target';

/** Watches just the folders that have been looked at. For one that does not exist, it watches the nearest that does. */
export class FolderWatcher {
  /** Undefined for a folder that was missing when last tried. */
  private readonly watchers = new Map<string, FSWatcher | undefined>();
  /** The links that lead to each place. */
  private readonly links = new Map<string, string[]>();

  private isExhausted = false;

  /**
   * `onChange` gets a path that, with everything under it, may have changed. `onExhausted` gets the first folder for
   * which the system had no watcher left.
   */
  constructor(
    private readonly onChange: (path: string) => void,
    private readonly onExhausted: (folder: string) => void,
  ) {}

  watchFolder(directory: string): void {
    for (const folder of upwardFrom(directory)) {
      if (!this.watchers.has(folder)) this.watchers.set(folder, this.start(folder));
      if (this.watchers.get(folder)) return;
    }
  }

  watchFile(path: string): void {
    this.watchFolder(dirname(path));
    this.watchTarget(path);
  }

  /** A folder that was replaced needs a new watcher, which the next look at it starts. */
  forget(path: string): void {
    if (!this.watchers.has(path)) return;
    for (const [folder, watcher] of this.watchers) {
      if (!isWithin(path, folder)) continue;
      watcher?.close();
      this.watchers.delete(folder);
    }
  }

  /** Stops watching all that was looked at so far. */
  close(): void {
    for (const watcher of this.watchers.values()) watcher?.close();
    this.watchers.clear();
    this.links.clear();
  }

  /** For a link, watches the place that it leads to, even while nothing is there. */
  private watchTarget(path: string): void {
    try {
      if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
      const target = writeTarget(path);
      if (!this.links.get(target)?.includes(path)) addTo(this.links, target, path);
      this.watchFolder(dirname(target));
    } catch {
      // A loop of links has no target, and one that we may not look at cannot be watched.
    }
  }

  private start(folder: string): FSWatcher | undefined {
    try {
      return watch(folder, { persistent: false }, (_event, name) =>
        // When the folder itself goes, the event carries its own name, or none.
        this.changed(!name || folder.endsWith(name) ? folder : join(folder, name)),
      ).on('error', () => this.changed(folder));
    } catch (error) {
      if (!this.isExhausted && ['ENOSPC', 'EMFILE'].includes(errorCode(error) ?? '')) {
        this.isExhausted = true;
        this.onExhausted(folder);
      }
      this.watchTarget(folder);
      return undefined;
    }
  }

  private changed(path: string): void {
    this.onChange(path);
    for (const [target, links] of this.links)
      if (target.startsWith(path) && isWithin(path, target)) links.forEach((link) => this.onChange(link));
  }
}
