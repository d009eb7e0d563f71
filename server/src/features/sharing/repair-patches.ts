import type { Session } from '../../edits/operations/operation';
import type { Journey } from '../../edits/upgrade-rows';
import type { Home } from '../../model/home/home';
import { getFeatures } from '../../release/features';
import { repairForCoreYaml } from '../../yaml/core-repairs';

/**
 * Rewrites what the target's parser would reject or misread in the profile's and the home's patch; every release reads
 * the result alike. With `presetKey`, the home's patch changes only if it declares that preset. Returns the changed home.
 */
export function repairPatches({ home, draft }: Session, { from, to, lastUsed }: Journey, presetKey?: string): Home {
  if (!getFeatures(to).coreYamlParser) return home;
  const wasReadByJsYaml = !getFeatures(from ?? lastUsed).coreYamlParser;
  const includesHomePatch = presetKey === undefined || home.find(presetKey)?.file.path === home.patchPath;
  for (const path of [home.host.patchPath, ...(includesHomePatch ? [home.patchPath] : [])]) {
    const file = draft.read(path);
    if (!file || file.reading.lossy) continue;
    const { text } = repairForCoreYaml(file, wasReadByJsYaml);
    if (text !== file.text) draft.replace(file.span(0, file.text.length), text);
  }
  return draft.changes.length > 0 ? draft.home : home;
}
