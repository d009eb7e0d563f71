import { scratchFolder } from './home';
import { askDsh } from './oracle';

/** DSH reads every preset of a home for each session, so large homes are slow. */
const BATCH = 30;
const PRESET_FOLDER = /^\.agent-presets\/[a-z0-9][a-z0-9-]*\//;

/** Whether a home is one preset and nothing else, so that it can share a boot with others. */
export function isOnePreset(files) {
  const folders = new Set(Object.keys(files).map((name) => PRESET_FOLDER.exec(name)?.[0]));
  return folders.size === 1 && `${[...folders][0]}agent.cordis.yml` in files;
}

/** What the real DSH holds against each home, given as files by name; nothing for one that it accepts. */
export async function rejectionsOf(homes, options) {
  const rejections = new Map();
  const presets = homes.filter(isOnePreset);
  while (presets.length > 0) {
    const batch = presets.splice(0, BATCH);
    const ids = batch.map((_, index) => `preset-${index}`);
    const files = batch.flatMap((home, index) =>
      Object.entries(home).map(([name, text]) => [name.replace(PRESET_FOLDER, `.agent-presets/${ids[index]}/`), text]),
    );
    const answer = await askDsh(scratchFolder(Object.fromEntries(files)), ids, options);
    if (answer.boot.error) throw new Error(answer.boot.error);
    batch.forEach((home, index) => rejections.set(home, answer.presets[index].failure?.message));
  }
  for (const home of homes.filter((other) => !rejections.has(other))) {
    const ids = new Set(
      Object.keys(home)
        .flatMap((name) => PRESET_FOLDER.exec(name)?.[0] ?? [])
        .map((folder) => folder.split('/')[1]),
    );
    const { boot, presets: reports } = await askDsh(scratchFolder(home), ['@default', ...ids], options);
    rejections.set(home, boot.error ?? reports.find(({ failure }) => failure)?.failure.message);
  }
  return homes.map((home) => rejections.get(home));
}

/** A home's files after `--fix`, or after the first fix that is offered if that leaves an error or a warning. */
export async function mended(home) {
  await home.run('fixAll', { paths: [...new Set(home.findings().map(({ file }) => home.path(file)))] });
  const offer = seriousIn(home).find(({ fixes }) => fixes.length > 0);
  if (offer) await home.run('applyFix', { path: home.path(offer.file), title: offer.fixes[0].title });
  return Object.fromEntries(Object.keys(home.snapshot()).map((name) => [name, home.read(name)]));
}

export const seriousIn = (home) =>
  home.findings().filter(({ severity }) => severity === 'error' || severity === 'warning');
