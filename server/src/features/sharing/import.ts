import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { Refusal } from '../../base/refusal';
import { sentences } from '../../base/sentences';
import type { Draft } from '../../edits/draft';
import { MARKER_FILE } from '../../edits/marker';
import { checkName, confirm, placeOfNew, type Outcome, type Session } from '../../edits/operations/operation';
import { ensureNewPresetManifest } from '../../edits/plugin-manifest';
import { checkUnused, whereaboutsOf } from '../../edits/store-preset';
import { combined, outdatedIn, upgradeRows, type Journey, type Upgraded } from '../../edits/upgrade-rows';
import type { Home } from '../../model/home/home';
import { COMPOSITION_FILE, METADATA_FILE, type DirectoryPreset } from '../../model/home/preset';
import { nodesWhere } from '../../model/portability';
import { masked, maskText } from '../../model/secrets';
import { dsh } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { isOlder, parseVersion } from '../../release/versions';
import { PRESET_ID } from '../../schema/formats';
import { isJs, type JsExpression } from '../../yaml/dialect';
import { renderBlock, renderFlow } from '../../yaml/render';
import { unpackArchive, type Archive } from './archive';
import { declare } from './declare';

const MOST_LISTED = 25;

export function importArchive(session: Session, { file, id: chosenId }: { file: string; id?: string }): Outcome {
  const { home, draft } = session;
  const { version, declaresPresets } = home.setup.release;
  const archive = unpackArchive(home.files.bytes(file).data);
  if (!archive.files.some(({ name }) => name === COMPOSITION_FILE))
    throw new Refusal(t('This archive has no {0}.', `preset/${COMPOSITION_FILE}`));
  const id = chosenId ?? archive.manifest.id;
  checkId(home, id);

  const { directory } = whereaboutsOf(home, id);
  unpackInto(draft, directory, archive);
  const unpacked = draft.home;
  const preset = unpacked.presetAt(directory);
  if (preset.list?.kind !== 'sequence' || preset.file.yaml.problems.length > 0)
    throw new Refusal(t('The {0} in this archive is not a list of rows that DSH can read.', COMPOSITION_FILE));
  confirm(session, 'import', describe(archive, preset), t('Import'));

  const made = parseVersion(archive.manifest.sourceDshVersion ?? '') ?? version;
  const journey = { to: version, lastUsed: isOlder(made, version) ? made : version };
  const upgraded = (declaresPresets ? asDeclaration : asFolder)({ ...session, home: unpacked }, preset, journey);
  ensureNewPresetManifest(draft, id);
  const newer = t(
    'It was made with DSH {0}, and may use things that {1} lacks. Check it before you use it.',
    made,
    version,
  );
  return {
    title: t('Imported the preset "{0}"', id),
    effect: 'at-once',
    reveal: placeOfNew(draft, id),
    ...combined([
      { notes: archive.leftOut.map((name) => t('{0} holds credentials, so it was not imported.', name)) },
      upgraded,
      isOlder(version, made) ? { notes: [newer] } : {},
    ]),
  };
}

function checkId(home: Home, id: string): void {
  try {
    checkName(id, PRESET_ID);
    checkUnused(home, id);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(sentences(error.message, t('Import it under another id.'))) : error;
  }
}

function unpackInto(draft: Draft, folder: string, { manifest: { id, name, description }, files }: Archive): void {
  for (const { name: path, data, mode } of files)
    if (path !== MARKER_FILE) draft.create(join(folder, path), data, mode);
  if (!draft.kind(join(folder, METADATA_FILE)) && ((name ?? id) !== id || description))
    draft.create(join(folder, METADATA_FILE), `${renderBlock({ name, description })}\n`);
}

function asDeclaration(session: Session, preset: DirectoryPreset, journey: Journey): Upgraded {
  const declared = declare(session, preset, journey);
  for (const path of [preset.path, preset.metadataPath]) if (session.draft.kind(path)) session.draft.delete(path);
  return declared;
}

function asFolder({ home, draft, ask }: Session, preset: DirectoryPreset, journey: Journey): Partial<Upgraded> {
  if (outdatedIn(preset.mount, home).length === 0) return {};
  const answer = ask({
    id: 'migrate',
    message: t('It was written for an earlier DSH, and needs migrating to work in {0}.', journey.to),
    choices: [
      { answer: 'migrate', label: t('Migrate') },
      { answer: 'keep', label: t('Keep as it is') },
    ],
    isNotice: true,
  });
  return answer === 'migrate' ? upgradeRows(draft, journey, (now) => now.presetAt(preset.directory)) : {};
}

function describe({ manifest, files }: Archive, preset: DirectoryPreset): string {
  // Programs come first, so that a long list cannot hide them.
  const isProgram = ({ name, mode }: Archive['files'][number]): boolean =>
    mode !== 0o644 || /\.([cm]?[jt]s|py|sh|ps1|bat|cmd|exe|node)$/i.test(name);
  const names = [...files.filter(isProgram), ...files.filter((file) => !isProgram(file))].map(({ name }) => name);
  const more = names.length > MOST_LISTED ? [t('and {0} more', names.length - MOST_LISTED)] : [];
  const code = codeIn(preset);
  return [
    oneLine(t('"{0}", made with DSH {1}, holds:', manifest.name ?? manifest.id, manifest.sourceDshVersion ?? '?')),
    ...[...names.slice(0, MOST_LISTED), ...more].map(item),
    code.length > 0 ? t('Once DSH loads it, it will run:') : t('Its rows run no code of its own.'),
    ...code.map(item),
  ].join('\n');
}

/** The archive's text must not pass for lines of ours. A dialog drops indentation, so an item has a bullet. */
const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');
const item = (text: string): string => `• ${oneLine(text)}`;

/** Plugins that are not DSH's own, MCP servers and `!!js` scripts. */
function codeIn({ list, mount }: DirectoryPreset): string[] {
  const scripts = nodesWhere(list, ({ value }) => isJs(value)).map(
    ({ value }) => `!!js ${maskText((value as JsExpression).__jsExpr)}`,
  );
  const programs = mount.instances.flatMap(({ row }) => {
    const { command, args, url } = masked(row.get('config')?.value ?? {}) as Record<string, unknown>;
    if (row.name === ROLES.mcpClient) return `MCP: ${renderFlow([command ?? [], args ?? [], url ?? []].flat())}`;
    return row.name && !row.isGroup && !row.name.startsWith(dsh('')) ? row.name : [];
  });
  return unique([...programs, ...scripts]);
}
