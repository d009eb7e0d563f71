import { rmSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';
import { globSync } from 'tinyglobby';
import { createSnapshotArchive, getArchivePath } from '../server/src/disk/snapshot-archive';
import { readSnapshots, SNAPSHOT_DIRECTORY } from './releases/snapshot-files';
import { ROOT } from './tools/cache';
import { VSIX } from './tools/vsix';

for (const old of globSync('*.vsix', { cwd: ROOT, absolute: true })) rmSync(old);
writeFileSync(getArchivePath(SNAPSHOT_DIRECTORY), createSnapshotArchive(readSnapshots()));
await createVSIX({
  cwd: ROOT,
  packagePath: VSIX,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
