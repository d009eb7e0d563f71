import { passes, type Instance } from '../model/rows/instance';
import { YamlEditor } from '../yaml/editor';
import { pathOf, sourceOf, type Node, type Path } from '../yaml/nodes';
import { SourceFile } from '../yaml/source-file';
import type { Splice } from '../yaml/splices';
import type { Scope } from '../yaml/static-value';
import { columnOf, lineEnd, skipSpaces } from '../yaml/text';
import { at, type Draft } from './draft';

// A `!!js` gate that a switch displaces waits in a comment beside it:   disabled: true # was: !!js process.env.CI
// One that spans lines, or stands inside brackets, is kept as a JSON string instead.
const WAS = ' # was: ';
const QUOTED = /^"(?:[^"\\]|\\.)*"/;

interface KeptGate {
  /** Puts the gate back, byte for byte. */
  readonly restore: Splice;
  readonly value: unknown;
}

function keptGate(disabled: Node | undefined): KeptGate | undefined {
  if (!disabled || typeof disabled.value !== 'boolean' || !disabled.file.text.startsWith(WAS, disabled.end))
    return undefined;
  const { file, start } = disabled;
  const from = disabled.end + WAS.length;
  const quoted = QUOTED.exec(file.text.slice(from, lineEnd(file.text, from)))?.[0];
  let restore: Splice = { start, end: from, text: '' };
  if (quoted) {
    const end = from + quoted.length;
    const lineBreak = disabled.parent?.flow ? (/^\r?\n */.exec(file.text.slice(end))?.[0].length ?? 0) : 0;
    restore = { start, end: end + lineBreak, text: String(new SourceFile('', quoted).yaml.root?.value) };
  }
  const trial = new YamlEditor(file);
  trial.splice(restore);
  const gate = trial.node(pathOf(disabled));
  return gate?.kind === 'expression' && trial.file.yaml.problems.length <= file.yaml.problems.length
    ? { restore, value: gate.value }
    : undefined;
}

function keeping(gate: Node, disabled: boolean): Splice {
  const { start, end, parent, file } = gate;
  const source = sourceOf(gate);
  const head = String(disabled) + WAS;
  if (!parent?.flow) return { start, end, text: head + (/[\r\n]/.test(source) ? JSON.stringify(source) : source) };
  // The rest of the line moves down, where the spaces that led to it could not be told from its indentation.
  const rest = skipSpaces(file.text, end);
  const indentation = ' '.repeat(columnOf(file.text, parent.start) + 2);
  return { start, end: rest, text: `${head}${JSON.stringify(file.text.slice(start, rest))}\n${indentation}` };
}

/** Whether switching this way overrides a `!!js` gate, rather than restoring or obeying one. */
export function overridesGate({ row, switchedOn }: Instance, on: boolean): boolean {
  return row.get('disabled')?.kind === 'expression' && switchedOn !== on;
}

/** Whether switching this way brings back a `!!js` gate that only running it could decide. */
export function restoresGate({ row, switchedOn }: Instance, on: boolean, scope: Scope): boolean {
  const kept = switchedOn !== on && keptGate(row.get('disabled'));
  return !!kept && passes(kept.value, scope) === undefined;
}

/** Switches a row of a preset on or off, so that switching back restores the text. */
export function switchRow(draft: Draft, { row, switchedOn }: Instance, on: boolean, scope: Scope): void {
  if (switchedOn === on) return;
  const { file, path } = at(row.node, 'disabled');
  draft.edit(file, (editor) => switchAt(editor, path, on, scope));
}

/** `whenOn` is what to write for a row that is on and has no gate; by default the key is removed. */
export function switchAt(editor: YamlEditor, path: Path, on: boolean, scope: Scope, whenOn?: false): void {
  editor.detach(path);
  const current = editor.node(path);
  const kept = keptGate(current);
  if (kept && passes(kept.value, scope) !== !on) editor.apply([kept.restore], path, kept.value);
  else if (current?.kind === 'expression') editor.apply([keeping(current, !on)], path, !on);
  else if (on && !kept && whenOn === undefined) editor.remove(path);
  else editor.set(path, !on, ['name', 'id']);
}
