import type { Platform } from '../model/code/script-scope';

/** What the user can choose, by setting or by flag. What is absent is found as DSH would find it. */
export interface Options {
  readonly home?: string;
  readonly installation?: string;
  /** The Node that runs DSH. */
  readonly node?: string;
  readonly profile?: string;
  readonly patches?: readonly string[];
  /** The release to judge by instead of the installed one. */
  readonly target?: string;
  readonly platform?: Platform;
  readonly ignoredRules?: readonly string[];
  /** The folder that sessions are taken to work in. */
  readonly project?: string;
}
