import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// A .vsix compresses each file separately, although the snapshots repeat each other almost entirely. It therefore holds
// one Brotli stream of lines, each a version, a tab and that snapshot's JSON.

/** The archive that substitutes for the snapshot directory `directory`. */
export const getArchivePath = (directory: string): string => `${directory}.br`;

export function createSnapshotArchive(snapshots: ReadonlyMap<string, unknown>): Buffer {
  const lines = [...snapshots].map(([version, snapshot]) => `${version}\t${JSON.stringify(snapshot)}\n`);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 22 };
  return brotliCompressSync(lines.join(''), { params });
}

/** The undecoded JSON of each snapshot in `archive`, by version. */
export function readSnapshotArchive(archive: Uint8Array): Map<string, Buffer> {
  const data = brotliDecompressSync(archive);
  const snapshots = new Map<string, Buffer>();
  for (let start = 0, end = data.indexOf('\n'); end >= 0; start = end + 1, end = data.indexOf('\n', start)) {
    const separator = data.indexOf('\t', start);
    snapshots.set(data.toString('utf8', start, separator), data.subarray(separator + 1, end));
  }
  return snapshots;
}
