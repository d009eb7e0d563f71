import type { Plugin } from '../../release/catalog';
import type { Mount } from '../rows/mount';

/** A third-party package that we know from its contract, so that its rows get help whether or not it is installed. */
export interface Companion {
  /** By module specifier. They are built on first use, once the language is known. */
  plugins(): Readonly<Record<string, Plugin>>;
  /** The tools that it keeps from the agents of a preset, although their rows run. */
  hiddenTools?(preset: Mount): readonly string[];
}
