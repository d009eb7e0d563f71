import { join } from 'node:path';
import { CACHE, ROOT } from '../../scripts/tools/cache';

export { ROOT };
export const CLI = join(ROOT, 'dist/cli.js');
export const WORKER = join(ROOT, 'dist/probe.js');
/** DSH 0.1.0-rc.8, once `provide-dsh.ts` has run. */
export const DSH = join(CACHE, 'dsh');
/** Holds the learned catalog, so that the tests learn it once. It goes with each build. */
export const TEST_CACHE = join(ROOT, 'dist/.test-cache');
/** Other people's files, which are not part of the repository. */
export const SHARED = process.env.DSH_SHARED ?? join(ROOT, '../shared');
export const SNAPSHOTS = join(ROOT, 'data/releases');
