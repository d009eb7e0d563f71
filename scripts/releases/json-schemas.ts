import { loadSnapshot } from '../../server/src/disk/snapshots';
import { withCompanions } from '../../server/src/model/companions/index';
import { jsonSchemas } from '../../server/src/release/json-schema';
import { withFacts } from '../../server/src/release/plugin-facts';
import { getLastDirectoryRelease } from '../../server/src/release/release';
import { DEFAULT_RELEASE } from '../../server/src/release/versions';
import { SNAPSHOT_DIRECTORY } from './snapshot-files';

/** The files that only releases with preset directories read. */
const DIRECTORY_FORMATS = ['agent.cordis', 'preset', 'settings'];

/** The text of each file in `schemas/`, by name. Each follows the newest release candidate that reads such a file. */
export function generateJsonSchemas(): Record<string, string> {
  const generate = (version: string): ReturnType<typeof jsonSchemas> =>
    jsonSchemas(withCompanions(withFacts(loadSnapshot(SNAPSHOT_DIRECTORY, version).catalog)), version);
  const [current, legacy] = [generate(DEFAULT_RELEASE), generate(getLastDirectoryRelease())];
  return Object.fromEntries(
    Object.keys(current).map((name) => [
      `${name}.schema.json`,
      `${JSON.stringify((DIRECTORY_FORMATS.includes(name) ? legacy : current)[name], undefined, 1)}\n`,
    ]),
  );
}
