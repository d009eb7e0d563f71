import { isAbsolute, join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import type { AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import { isWithin, relativeUrlPath } from '../base/paths';
import { USER_ROOT } from '../model/home/home';
import type { Preset } from '../model/home/preset';
import { fileOf, isFileSpecifier } from '../model/rows/modules';
import { flatten, rowsIn } from '../model/rows/row';
import { js, type JsExpression } from '../yaml/dialect';
import type { YamlEditor } from '../yaml/editor';
import { parseScript } from '../yaml/javascript';
import { get, pathOf, walk, type Node, type Path } from '../yaml/nodes';
import type { Splice } from '../yaml/splices';

/** Where a preset's files are, and what `./` and `baseUrl` mean in its rows. */
export type Whereabouts = Pick<Preset, 'baseDirectory' | 'directory'>;

/** The path of a file or folder beside the rows, on whichever machine they run. */
export function pathFromBase(relativePath: string): JsExpression {
  const url = relativePath.replaceAll(/[%#?'\\]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return js(`process.getBuiltinModule('node:url').fileURLToPath(new URL('${url}', baseUrl))`);
}

/** Text as long as this is a prompt, which may well talk about the folder. */
const PROSE_LENGTH = 300;

/**
 * Rewrites the rows at `listPath` so that what they found relative to `from` is found relative to `to`, given that
 * the preset's own files move along. Returns what a person must check.
 */
export function rebaseRows(editor: YamlEditor, listPath: Path, from: Whereabouts, to: Whereabouts): string[] {
  const move = new Move(from, to);
  const list = editor.node(listPath);
  const edits: [Path, unknown][] = [];
  const doubts: string[] = [];
  const specifiers = new Set(
    flatten(rowsIn(list)).flatMap((row) => [
      isFileSpecifier(row.name ?? '') && row.get('name'),
      row.name === 'cordis:include' && get(row.get('config'), 'path'),
    ]),
  );
  walk(list, (node) => {
    const text = node.kind === 'expression' ? node.code : node.value;
    if (typeof text !== 'string') return;
    const value = rebased(node, text, specifiers.has(node), move);
    if (value !== undefined) edits.push([pathOf(node), value]);
    else if (from.directory !== to.directory && text.includes(USER_ROOT) && text.length < PROSE_LENGTH) {
      const keys = pathOf(node)
        .slice(listPath.length)
        .filter((step) => typeof step === 'string');
      doubts.push(
        t(
          '{0} still points into {1}. The files of the preset are now in {2}.',
          keys.join('.'),
          USER_ROOT,
          to.directory,
        ),
      );
    }
  });
  for (const [path, value] of edits) editor.set(path, value);
  return doubts;
}

class Move {
  constructor(
    private readonly from: Whereabouts,
    private readonly to: Whereabouts,
  ) {}

  isOwn(path: string): boolean {
    return isAbsolute(path) && isWithin(this.from.directory, path);
  }

  /** Where a file is afterwards, relative to the new base. */
  pathTo(path: string): string {
    const { from, to } = this;
    return relativeUrlPath(
      to.baseDirectory,
      this.isOwn(path) ? join(to.directory, relative(from.directory, path)) : path,
    );
  }

  /** The relative URL that takes a specifier's place; nothing if it can stay. */
  urlFor(specifier: string): string | undefined {
    const path = fileOf(specifier, this.from.baseDirectory);
    if (!path) return undefined;
    const target = this.pathTo(path);
    const isFixed = isAbsolute(specifier) || specifier.startsWith('file:');
    const stays = isFixed
      ? !this.isOwn(path)
      : relativeUrlPath(this.to.baseDirectory, fileOf(specifier, this.to.baseDirectory) ?? '') === target;
    if (stays) return undefined;
    const query = isAbsolute(specifier) ? '' : (/[?#].*/.exec(specifier)?.[0] ?? '');
    return (target || '.').replaceAll(/[%#?]/g, encodeURIComponent) + (/[\\/]$/.test(path) ? '/' : '') + query;
  }
}

/** What a value must become; nothing if it can stay. */
function rebased(node: Node, text: string, isSpecifier: boolean, move: Move): unknown {
  if (node.kind === 'expression') {
    const code = rebaseScript(text, move);
    return code === text ? undefined : js(code);
  }
  if (isSpecifier) return move.urlFor(text)?.replace(/^(?!\.\.?\/)/, './');
  return move.isOwn(text) && !text.includes('\n') ? pathFromBase(move.pathTo(text) || '.') : undefined;
}

function rebaseScript(code: string, move: Move): string {
  const script = parseScript(code);
  if (script.error || !code.includes('baseUrl')) return code;
  const isFree = (node: AnyNode, name: string): boolean =>
    isName(node, name) && script.freeNames.some(({ start }) => start === node.start);
  const splices: (Splice | undefined)[] = [];
  ancestor(script.program, {
    Identifier(node, _state, ancestors) {
      if (isFree(node, 'baseUrl')) splices.push(rebaseUse(ancestors as AnyNode[], move));
    },
    MemberExpression(node, _state, ancestors) {
      if (isFree(node.object, 'ctx') && isName(node.property, 'baseUrl'))
        splices.push(rebaseUse(ancestors as AnyNode[], move));
    },
  });
  return splices
    .filter((splice) => splice !== undefined)
    .toSorted((a, b) => b.start - a.start)
    .reduce((text, splice) => text.slice(0, splice.start) + splice.text + text.slice(splice.end), code);
}

/** `new URL('x', baseUrl)` gets a new path; any other use of `baseUrl` gets the old base spelt out. */
function rebaseUse(ancestors: readonly AnyNode[], move: Move): Splice | undefined {
  const [use, parent, ...above] = ancestors.toReversed() as [AnyNode, AnyNode, ...AnyNode[]];
  const [first] = 'arguments' in parent ? parent.arguments : [];
  const specifier = literalOf(first);
  if (parent.type === 'NewExpression' && isName(parent.callee, 'URL') && first && specifier !== undefined) {
    const url = move.urlFor(specifier);
    return url === undefined ? undefined : { start: first.start, end: first.end, text: quoted(url) };
  }
  const base = move.urlFor('./');
  if (!base || findsDshPackage(above)) return undefined;
  const key = parent.type === 'Property' && parent.shorthand ? 'baseUrl: ' : '';
  return { start: use.start, end: use.end, text: `${key}new URL(${quoted(base)}, baseUrl).href` };
}

/** In `createRequire(baseUrl).resolve('@deepseek-ai/…')` the base is only a way in to the installation. */
function findsDshPackage([member, call]: readonly AnyNode[]): boolean {
  const isResolve = member?.type === 'MemberExpression' && isName(member.property, 'resolve');
  return isResolve && call?.type === 'CallExpression' && !!literalOf(call.arguments[0])?.startsWith('@deepseek-ai/');
}

const isName = (node: AnyNode, name: string): boolean => node.type === 'Identifier' && node.name === name;

const literalOf = (node: AnyNode | undefined): string | undefined =>
  node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;

const quoted = (url: string): string => `'${url.replaceAll("'", '%27').replaceAll('\\', '%5C')}'`;
