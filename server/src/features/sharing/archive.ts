import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import AdmZip from 'adm-zip';
import { LIMITS } from '../../base/limits';
import { messageOf, Refusal } from '../../base/refusal';
import { jsonOf } from '../../model/code/packages';
import { isCredentialsFile } from '../../model/secrets';
import { SourceFile } from '../../yaml/source-file';

const FORMAT = { format: 'dsh-preset', version: 1 } as const;

export interface ArchiveManifest {
  readonly id: string;
  readonly name?: string;
  readonly description?: string;
  readonly sourceDshVersion?: string;
  readonly exportedAt?: string;
}

export interface ArchivedFile {
  /** Under `preset/`, with `/` between its parts. */
  readonly name: string;
  readonly data: Uint8Array;
  readonly mode: number;
}

/** A `.dshpreset`: a ZIP of `manifest.json` and `preset/`, which other DSH tools read too. */
export interface Archive {
  readonly manifest: ArchiveManifest;
  readonly files: readonly ArchivedFile[];
}

const MANIFEST = 'manifest.json';
const FOLDER = 'preset/';
const [TYPE_BITS, REGULAR, DIRECTORY] = [0o170_000, 0o100_000, 0o040_000];
// oxlint-disable-next-line no-control-regex
const NOT_PORTABLE = /[<>:"|?*\\\0-\x1F]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** What version control, file managers and interpreters leave in a folder. */
export const isClutter = (name: string): boolean =>
  /^(\.git|\.DS_Store|\._.*|__MACOSX|Thumbs\.db|desktop\.ini|__pycache__)$/i.test(name);

/** It holds an archive to the same rules as `unpackArchive`, so that what we write can be read. */
export function packArchive({ manifest, files }: Archive): Uint8Array {
  checkSize(
    files.length + 1,
    files.map(({ data }) => data.length),
  );
  checkPaths(files.map(({ name }) => FOLDER + name));
  const zip = new AdmZip();
  zip.addFile(MANIFEST, Buffer.from(`${JSON.stringify({ ...FORMAT, ...manifest }, undefined, 2)}\n`));
  for (const { name, data, mode } of files) zip.addFile(FOLDER + name, Buffer.from(data), '', mode);
  return zip.toBuffer();
}

/**
 * Every name and declared size is checked before anything is unpacked, and nothing inflates past its declared size.
 * Credentials files are not unpacked; `leftOut` names them.
 */
export function unpackArchive(bytes: Uint8Array): Archive & { readonly leftOut: readonly string[] } {
  try {
    const entries = entriesOf(new AdmZip(Buffer.from(bytes)));
    // A folder that was zipped whole puts its own name first.
    const manifest = entries.get(MANIFEST)
      ? MANIFEST
      : [...entries.keys()].find((path) => /^[^/]+\/manifest\.json$/.test(path));
    const folder = posix.join(posix.dirname(manifest ?? MANIFEST), FOLDER);
    const named = [...entries].flatMap(([path, entry]) =>
      path.startsWith(folder) ? { name: path.slice(folder.length), entry } : [],
    );
    const isLeftOut = ({ name }: { name: string }): boolean => isCredentialsFile(posix.basename(name));
    return {
      manifest: readManifest(entries.get(manifest ?? MANIFEST)?.getData()),
      files: named
        .filter((file) => !isLeftOut(file))
        .map(({ name, entry }) => ({ name, data: entry.getData(), mode: unixMode(entry) & 0o100 ? 0o755 : 0o644 })),
      leftOut: named.filter(isLeftOut).map(({ name }) => name),
    };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(t('This is not a readable ZIP archive: {0}', messageOf(error).replace(/^ADM-ZIP: /, '')));
  }
}

/** The files worth unpacking, by path. */
function entriesOf(zip: AdmZip): Map<string, AdmZip.IZipEntry> {
  checkSize(zip.getEntryCount(), []);
  const entries = zip.getEntries().map((entry) => [pathOf(entry), entry] as const);
  // Entries can share their data, so each counts for what it would read as well.
  checkSize(
    entries.length,
    entries.map(([, { header }]) => Math.max(header.size, header.compressedSize)),
  );
  for (const [path, entry] of entries) {
    if (/^(\/|[a-z]:)|(^|\/)\.\.(\/|$)/i.test(path))
      throw new Refusal(t('The archive has a path that leaves its folder: {0}', JSON.stringify(path)));
    if (![0, REGULAR, DIRECTORY].includes(unixMode(entry) & TYPE_BITS))
      throw new Refusal(t('The archive holds a link or a device: {0}', JSON.stringify(path)));
    if (entry.header.encrypted) throw new Refusal(t('The archive is protected by a password. Ask for one without.'));
  }
  const files = entries.filter(([path]) => path && !path.endsWith('/') && !path.split('/').some(isClutter));
  checkPaths(files.map(([path]) => path));
  return new Map(files);
}

const unixMode = ({ attr }: AdmZip.IZipEntry): number => attr >>> 16;

/** Windows tools write `\`, and names in the machine's code page, which among DSH's users is Chinese. */
function pathOf({ rawEntryName }: AdmZip.IZipEntry): string {
  const name = new TextDecoder(isUtf8(rawEntryName) ? 'utf8' : 'gb18030').decode(rawEntryName);
  return name.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
}

export function checkSize(entries: number, sizes: readonly number[]): void {
  if (entries <= LIMITS.archiveEntries && sizes.reduce((sum, size) => sum + size, 0) <= LIMITS.archiveBytes) return;
  throw new Refusal(
    t('An archive may hold at most {0} files and {1} MiB.', LIMITS.archiveEntries, LIMITS.archiveBytes / 2 ** 20),
  );
}

/** Refuses paths that some system could not store, or would take for one file. */
function checkPaths(paths: readonly string[]): void {
  const isFileAt = new Map<string, boolean>();
  for (const path of paths) {
    const parts = path.normalize().toLowerCase().split('/');
    if (
      parts.length > LIMITS.folderDepth / 2 ||
      parts.some((part) => !part || NOT_PORTABLE.test(part) || part.includes('\uFFFD'))
    )
      throw new Refusal(t('Not every system can store a file named {0}.', JSON.stringify(path)));
    for (const depth of parts.keys()) {
      const [key, isFile] = [parts.slice(0, depth + 1).join('/'), depth === parts.length - 1];
      if (isFileAt.has(key) && (isFile || isFileAt.get(key)))
        throw new Refusal(t('The archive has two entries for {0}.', JSON.stringify(key)));
      isFileAt.set(key, isFile);
    }
  }
}

function readManifest(bytes: Uint8Array | undefined): ArchiveManifest {
  const json = bytes && jsonOf(SourceFile.decode(MANIFEST, bytes));
  if (json?.format !== FORMAT.format || typeof json.id !== 'string')
    throw new Refusal(t('This archive has no manifest.json of a DSH preset.'));
  if (json.version !== FORMAT.version)
    throw new Refusal(
      t(
        'This archive has format version {0}, and only {1} can be read.',
        JSON.stringify(json.version) ?? '?',
        FORMAT.version,
      ),
    );
  const text = (key: string): string | undefined => (typeof json[key] === 'string' && json[key]) || undefined;
  return {
    id: json.id,
    name: text('name'),
    description: text('description'),
    sourceDshVersion: text('sourceDshVersion'),
  };
}
