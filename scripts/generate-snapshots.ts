// Updates data/releases/: npm run generate:snapshots -- [--repository DIRECTORY] [INSTALLATION...]
// Each tag of the repository gets the facts that need no build. Each installation is run, and gets all of them.
import { parseArgs } from 'node:util';
import compare from 'semver/functions/compare';
import migrationsJson from '../data/migrations.json';
import { MIGRATIONS } from '../server/src/release/migrations';
import { mergeWithBase, type Snapshot } from '../server/src/release/snapshot';
import { createFullSnapshot, createPartialSnapshot, readStaticFacts } from './releases/create-snapshot';
import { compareReleases, findUnreviewed } from './releases/history';
import { readSnapshots, writeData } from './releases/snapshot-files';
import { extractTag, listTaggedVersions } from './releases/tags';

const { values, positionals } = parseArgs({ options: { repository: { type: 'string' } }, allowPositionals: true });
const stored = readSnapshots();
const staticFacts = new Map<string, Pick<Snapshot, 'layout' | 'outlines'>>(stored);

for (const version of values.repository ? listTaggedVersions(values.repository) : []) {
  using tag = extractTag(values.repository as string, version);
  const { layout, outlines } = readStaticFacts(tag.directory);
  // An installation has packages that a tag's workspace lacks, such as native addons.
  const installed = stored.get(version);
  const { modules } = installed && !installed.base ? installed.layout : layout;
  staticFacts.set(version, { layout: { ...layout, modules }, outlines });
}
for (const location of positionals) {
  const [version, snapshot] = await createFullSnapshot(location);
  stored.set(version, snapshot);
  staticFacts.set(version, snapshot);
  writeData(version, snapshot);
  console.log(`Introspected DSH ${version}`);
}

const versions = [...staticFacts.keys()].toSorted(compare);
const fullReleases = versions.flatMap((version) => {
  const { base, catalog } = stored.get(version) ?? {};
  return catalog && !base ? { version, catalog } : [];
});
const releases = versions.map((version) => {
  const { layout, outlines } = staticFacts.get(version) as Snapshot;
  const full = fullReleases.find((release) => release.version === version);
  const snapshot: Snapshot = full
    ? { layout, outlines, catalog: full.catalog }
    : createPartialSnapshot(version, { layout, outlines }, fullReleases);
  writeData(version, snapshot);
  const base = fullReleases.find((release) => release.version === snapshot.base);
  return { ...snapshot, version, catalog: base ? mergeWithBase(snapshot, base.catalog) : snapshot.catalog };
});
const { history, removals } = compareReleases(releases);
writeData('index', { releases: versions });
writeData('history', history);

const unreviewed = findUnreviewed(removals, MIGRATIONS, migrationsJson.internal);
for (const { subject, name, after, by } of unreviewed)
  console.error(`Unreviewed: the ${subject} "${name}" is in ${after} and not in ${by}.`);
if (unreviewed.length > 0) {
  console.error('Add each to data/migrations.json, as a migration or under "internal", and run this again.');
  process.exitCode = 1;
}
