import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { isRecord } from '../base/collections';
import { Refusal } from '../base/refusal';
import { contains, get, pairHolding, pairOf, pathOf, type Node, type Path } from './nodes';
import { plainValue, renderBlock, renderFlow, Verbatim } from './render';
import type { SourceFile } from './source-file';
import { addingItems, addingPair, removing, replacing, type Splice } from './splices';

/**
 * Changes YAML by touching as little text as it can. Every change is parsed again, and is made only if the
 * file then means what it meant before, with that one difference.
 */
export class YamlEditor {
  constructor(public file: SourceFile) {}

  node(path: Path): Node | undefined {
    return get(this.file.yaml.root, ...path);
  }

  /** Sets a value, creating the maps above it. A new key goes after the first of `after` that is there, else last. */
  set(path: Path, value: unknown, after: readonly string[] = []): void {
    this.detach(path);
    const node = this.node(path);
    if (node) {
      if (!isDeepStrictEqual(node.value, plainValue(value))) this.apply(replacing(node, value), path, value);
      return;
    }
    const name = path.at(-1);
    if (name === undefined) return this.apply(this.firstContent(value), path, value);
    const parentPath = path.slice(0, -1);
    const parent = this.node(parentPath);
    if (parent?.kind !== 'mapping') {
      if (parent && parent.value !== null) throw this.cannotEdit(path);
      return this.set(parentPath, { [name]: value }, after);
    }
    const anchor = after.map((key) => pairOf(parent, key)).find(Boolean);
    this.apply(addingPair(parent, String(name), value, anchor), path, value);
  }

  /** Adds items to a list, at its end unless `index` is given, creating the list if need be. */
  insert(path: Path, items: readonly unknown[] | Verbatim, index?: number): void {
    this.detach([...path, -1]);
    const list = this.node(path);
    if (!list || list.value === null) return this.set(path, items);
    if (list.kind !== 'sequence') throw this.cannotEdit(path);
    const at = index ?? list.items.length;
    const expected = (list.value as unknown[]).toSpliced(at, 0, ...(plainValue(items) as unknown[]));
    this.apply(addingItems(list, at, items), path, expected);
  }

  remove(path: Path): void {
    this.detach(path);
    const node = this.node(path);
    if (node?.parent) this.apply(removing(node.parent, pairHolding(node) ?? node), path, undefined);
  }

  renameKey(path: Path, name: string): void {
    this.detach(path);
    const node = this.node(path);
    const pair = node && pairHolding(node);
    if (!pair) return;
    const entries = Object.entries(node.parent?.value as object);
    const renamed = Object.fromEntries(entries.map(([key, value]) => [key === pair.name ? name : key, value]));
    this.apply([{ start: pair.key.start, end: pair.key.end, text: renderFlow(name) }], path.slice(0, -1), renamed);
  }

  /** Makes the first of `splices` after which `path` holds `value` (or is gone) and all else is as it was. */
  apply(splices: Iterable<Splice>, path: Path, value: unknown): void {
    const { root, problems } = this.file.yaml;
    const expected = withValue(root?.value, path, plainValue(value));
    for (const splice of splices) {
      const edited = this.spliced(splice);
      if (edited.yaml.problems.length > problems.length || !isDeepStrictEqual(edited.yaml.root?.value, expected))
        continue;
      this.file = edited;
      return;
    }
    throw this.cannotEdit(path);
  }

  /** An unchecked change, for comments and for text that does not parse. */
  splice(splice: Splice): void {
    this.file = this.spliced(splice);
  }

  private spliced({ start, end, text }: Splice): SourceFile {
    return this.file.splice(start, end, text.replaceAll(/\r?\n/g, this.file.eol));
  }

  private *firstContent(value: unknown): Iterable<Splice> {
    const { start, end } = this.file.yamlSpan;
    const lead = end > start && this.file.text[end - 1] !== '\n' ? '\n' : '';
    yield { start: end, end, text: `${lead}${renderBlock(value)}\n` };
  }

  /** Writes out the aliases that would share a change at `path`, so that it reaches nothing else. */
  detach(path: Path): void {
    for (;;) {
      const { aliases } = this.file.yaml;
      if (aliases.length === 0) return;
      const above = path.map((_, depth) => this.node(path.slice(0, depth)));
      const node = this.node(path);
      const isAffected = (anchored: Node): boolean => above.includes(anchored) || (!!node && contains(node, anchored));
      const shared =
        above.find((step) => step?.aliasOf) ??
        aliases.find((alias) => alias.parent && isAffected(alias.aliasOf as Node));
      if (!shared) return;
      this.apply(replacing(shared, shared.value), pathOf(shared), shared.value);
    }
  }

  private cannotEdit(path: Path): Refusal {
    const place = path.join('.') || t('the top level');
    return new Refusal(
      t('Cannot change {0} in {1} without changing something else. Edit it by hand.', place, basename(this.file.path)),
    );
  }
}

function withValue(current: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const isRemoval = rest.length === 0 && value === undefined;
  if (Array.isArray(current)) {
    const index = Number(step);
    return isRemoval ? current.toSpliced(index, 1) : current.with(index, withValue(current[index], rest, value));
  }
  const { [step]: child, ...others } = isRecord(current) ? current : {};
  return isRemoval ? others : { ...others, [step]: withValue(child, rest, value) };
}
