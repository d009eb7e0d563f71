/** What we refuse to read. All are far above real use: the largest published preset is 70 kB. */
export const LIMITS = {
  /** Also the text that a file's aliases stand for. */
  fileBytes: 8 * 1024 * 1024,
  /** YAML nodes in one file, counting each alias as a copy of what it names. */
  nodes: 400_000,
  /** Syntax errors reported for one file; each costs another parse. */
  syntaxErrors: 20,
  /** What the `yaml` package and its language server are given: each character takes a kilobyte, and each alias a walk. */
  genericYaml: { characters: 256 * 1024, nodes: 50_000, aliases: 200 },
  /** Folder levels that a search or a copy descends. */
  folderDepth: 40,
  /** An archive, packed or unpacked, and the old and new files of one change together. */
  archiveBytes: 64 * 1024 * 1024,
  archiveEntries: 5000,
  /** Files and folders that one deletion or rename takes. */
  changedFiles: 20_000,
  /** Fixes that one run makes in a file; each costs another check. */
  fixes: 500,
  /** Folders that one search visits. */
  folders: 20_000,
} as const;
