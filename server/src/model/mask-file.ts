import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { itemsOf, pairsOf, type Node, type Path } from '../yaml/nodes';
import { renderFlow } from '../yaml/render';
import type { SourceFile } from '../yaml/source-file';
import type { Splice } from '../yaml/splices';
import { blockEnd, columnOf } from '../yaml/text';
import { isWrittenSecret } from './portability';
import { isCredentialsFile, isSecretKey, isSecretPath, MASK, masked, maskText } from './secrets';

const ASSIGNED_KEY = /(?<![\w-])([\w-]{3,60})["']?[ \t]*[:=][ \t]*["']?/g;
const VALUE = /[^\s"',;]*/y;
const SECRET_BLOCK = /\b(env|headers)["']?:/g;
/** A line's indentation with its dash or key, if it has one, and then the rest. */
const ENTRY = /^(?=([ \t]*(?:- |[\w"'-]+:[ \t]*)?))\1.+/gm;
const CODE = /^process\.|[(${]/;

/** A file's text as it may be shown in a diff or a report. */
export function maskFile(file: SourceFile): string {
  if (isCredentialsFile(basename(file.path))) return `${MASK}\n`;
  const secrets = new Map<Node, unknown>();
  const isYaml = /\.(ya?ml|json)$/.test(file.path);
  if (isYaml && file.yaml.root) collectSecrets(file.yaml.root, [], secrets);
  const hidden = [...secrets].map(([{ start, end }, safe]) => ({ start, end, text: renderFlow(safe) }));
  // Then comments, and other kinds of file.
  const text = maskText(spliced(file.text, isYaml ? [...hidden, ...unparsedSecrets(file)] : hidden));
  return spliced(text, [...assignedSecrets(text)]);
}

function spliced(text: string, splices: readonly Splice[]): string {
  let [result, done] = ['', 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start >= done) result += text.slice(done, splice.start) + splice.text;
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}

/** A password that begins with `@` or `*` is a syntax error, and so is in no node. Only indentation tells where it stands. */
function* unparsedSecrets(file: SourceFile): Iterable<Splice> {
  const { text, yaml } = file;
  if (yaml.problems.length === 0) return;
  const holes = yaml.root ? yaml.problems.map(({ hole }) => hole) : [file.yamlSpan];
  let end = 0;
  for (const { index } of text.matchAll(SECRET_BLOCK)) {
    if (index < end) continue;
    end = blockEnd(text, index, columnOf(text, index));
    for (const { 0: entry, 1: lead = '', index: offset } of text.slice(index, end).matchAll(ENTRY)) {
      const start = index + offset + lead.length;
      if (holes.some((hole) => hole.start <= start && start < hole.end))
        yield { start, end: index + offset + entry.length, text: MASK };
    }
  }
}

function* assignedSecrets(text: string): Iterable<Splice> {
  let end = 0;
  for (const { 0: lead, 1: key = '', index } of text.matchAll(ASSIGNED_KEY)) {
    if (index < end || !isSecretKey(key)) continue;
    const start = (VALUE.lastIndex = index + lead.length);
    const [value = ''] = VALUE.exec(text) ?? [];
    end = start + value.length;
    if (value.length >= 8 && !CODE.test(value)) yield { start, end, text: MASK };
  }
}

/** Notes what to show in place of each secret. One that is used through an alias is hidden where it is written. */
function collectSecrets(used: Node, path: Path, into: Map<Node, unknown>): void {
  const node = used.aliasOf ?? used;
  for (const { name, value } of pairsOf(node)) collectSecrets(value, [...path, name], into);
  for (const [index, item] of itemsOf(node).entries()) collectSecrets(item, [...path, index], into);
  if (!('style' in node)) return;
  if (node.kind === 'scalar' && isWrittenSecret(node)) into.set(node, MASK);
  const safe = isSecretPath(path) ? masked(node.value, path) : node.value;
  if (!isDeepStrictEqual(safe, node.value)) into.set(node, safe);
}
