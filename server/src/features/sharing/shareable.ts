import { basename, isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { isWithin, relativeUrlPath } from '../../base/paths';
import { MARKER_FILE } from '../../edits/marker';
import type { Session } from '../../edits/operations/operation';
import { rowListOf } from '../../edits/writable';
import { holdsCredentials, walkFiles } from '../../model/file-walk';
import { COMPOSITION_FILE, type Preset } from '../../model/home/preset';
import { isPersonalPath, isWrittenSecret, nodesWhere } from '../../model/portability';
import { holdsSecret, maskText } from '../../model/secrets';
import type { Node, Span } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { lineEnd } from '../../yaml/text';
import { checkSize, isClutter, type ArchivedFile } from './archive';

/** Longer lines are minified code or data, where anything looks like a key. */
const LONGEST_LINE = 2000;
const PRIVATE_KEY = /^-----BEGIN [A-Z ]*PRIVATE KEY/;
const EXAMPLE = /\$\{|<\w+>|your|xxx/i;

/** The files of a preset other than its rows, and what will not work elsewhere. It stops at a secret. */
export function shareable(
  { ask }: Session,
  preset: Preset,
  destination: string,
): { assets: ArchivedFile[]; notes: string[] } {
  const { kept, leftOut } = ownFiles(preset, destination);
  const { files, userHome } = preset.host.setup;
  const nameOf = (path: string): string =>
    isWithin(preset.directory, path) ? relativeUrlPath(preset.directory, path) : basename(path);
  const placeOf = ({ file, start }: Span): string => `${nameOf(file.path)}:${file.positionAt(start).line + 1}`;

  const list = rowListOf(preset);
  // Installed packages are somebody else's published code.
  const texts = kept
    .filter((path) => !nameOf(path).includes('node_modules/'))
    .flatMap((path) => files.read(path) ?? [])
    .filter(({ text }) => !text.includes('\0'));
  const trees = [list, ...texts.flatMap((file) => (/\.(ya?ml|json)$/.test(file.path) && file.yaml.root) || [])];
  const lines = [list.parent ? list : whole(list.file), ...texts.map(whole)].flatMap(linesIn);

  const secrets = [
    ...trees.flatMap((tree) => nodesWhere(tree, isWrittenSecret)),
    ...lines.filter(({ text }) => PRIVATE_KEY.test(text) || (holdsSecret(text) && !EXAMPLE.test(text))),
  ];
  if (secrets.length > 0) {
    ask({
      id: 'secret',
      message: t(
        'Export stopped at what looks like a secret: {0}. Read it from the environment instead.',
        unique(secrets.map(placeOf)).join(', '),
      ),
      choices: [{ answer: 'not-secret', label: t('It is no secret: export anyway') }],
    });
  }

  const personal = [
    ...nodesWhere(list, ({ value }) => isPersonalPath(value, userHome) && !isWithin(preset.directory, String(value))),
    ...lines.filter(({ text }) => userHome.length > 1 && text.replaceAll(preset.directory, '').includes(userHome)),
    ...lines.filter(({ text, file }) => file !== list.file && text.includes(preset.directory)),
  ];
  return {
    assets: kept.map((path) => ({ name: nameOf(path), ...files.bytes(path) })),
    notes: unique([
      ...personal.map((span) => t('{0} names a path of this machine.', placeOf(span))),
      ...reachingOut(preset).map(([node, path]) =>
        t('{0} uses {1}, which is outside the preset and was not included.', placeOf(node), maskText(path)),
      ),
      ...leftOut.map((path) =>
        t('Left out {0}, which holds credentials or links to a file outside the preset.', nameOf(path)),
      ),
    ]),
  };
}

function ownFiles({ directory, host }: Preset, destination: string): { kept: string[]; leftOut: string[] } {
  const { files } = host.setup;
  const paths = [...walkFiles(files, directory, isClutter)]
    .filter(({ kind, path }) => kind === 'file' && !isWithin(destination, path))
    .map(({ path }) => path)
    .filter((path) => ![COMPOSITION_FILE, MARKER_FILE].includes(relativeUrlPath(directory, path)));
  checkSize(paths.length, []);
  const isShared = (path: string): boolean =>
    isWithin(files.realPath(directory), files.realPath(path)) && !holdsCredentials(files, path);
  return { kept: paths.filter(isShared), leftOut: paths.filter((path) => !isShared(path)) };
}

/** The plugin files and `baseUrl` paths that lie outside the preset's folder. */
function reachingOut({ mount, directory }: Preset): [Node, string][] {
  const uses = mount.instances.flatMap((instance): [Node | undefined, unknown][] => {
    const { row, module } = instance;
    const scripts = nodesWhere(
      row.isGroup ? undefined : row.get('config'),
      (node) => node.kind === 'expression' && /(?<!createRequire\()baseUrl/.test(node.code),
    );
    return [
      [row.get('name'), row.name?.startsWith('.') && module.path],
      ...scripts.map((node): [Node, unknown] => [node, instance.read(node)]),
    ];
  });
  return uses.filter(
    (use): use is [Node, string] => typeof use[1] === 'string' && isAbsolute(use[1]) && !isWithin(directory, use[1]),
  );
}

const whole = (file: SourceFile): Span => file.span(0, file.text.length);

function linesIn({ file, start, end }: Span): (Span & { text: string })[] {
  const stop = lineEnd(file.text, end);
  return [...file.text.slice(start, stop).matchAll(/.+/g)]
    .filter(([text]) => text.length < LONGEST_LINE)
    .map(({ 0: text, index }) => ({ ...file.span(start + index, start + index + text.length), text }));
}
