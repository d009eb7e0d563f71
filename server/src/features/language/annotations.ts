import { t } from '@vscode/l10n';
import type { CodeLens, InlayHint } from 'vscode-languageserver-types';
import type { Span } from '../../yaml/nodes';
import { rangeOf } from '../../yaml/source-file';
import { lineEnd } from '../../yaml/text';
import { promptLenses } from '../prompt-profiles/language';
import { describeGate } from './describe';
import type { Document } from './document';

/** What each `!!js` gate comes to on the platform in use. */
export function gateHints(document: Document): InlayHint[] {
  const { file, home } = document;
  return document.instances.flatMap(({ row, switchedOn }) => {
    const gate = row.get('disabled');
    if (gate?.kind !== 'expression' || gate.file !== file) return [];
    const position = file.positionAt(Math.min(gate.end, lineEnd(file.text, gate.start)));
    return [{ position, label: describeGate(switchedOn, home.setup.platform), paddingLeft: true }];
  });
}

/** Commands of our VS Code extension. */
export function lenses(document: Document): CodeLens[] {
  return [...presetLenses(document), ...promptLenses(document)];
}

/** Above each preset and its persona. */
function presetLenses(document: Document): CodeLens[] {
  return document.presets.flatMap((preset) => {
    const lens = (at: Span, title: string, command: string): CodeLens => ({
      range: rangeOf(at),
      command: { title, command, arguments: [{ preset: document.home.keyOf(preset) }] },
    });
    const persona = preset.persona?.row.node;
    const edits = preset.isShipped
      ? [lens(preset.head, t('Copy to edit'), 'dsh.duplicatePreset')]
      : [lens(preset.head, t('Add plugin'), 'dsh.addPlugin')];
    return [
      lens(preset.head, t('Preview'), 'dsh.preview'),
      ...(document.home.setup.installation ? [lens(preset.head, t('Verify with DSH'), 'dsh.verify')] : []),
      ...edits,
      ...(persona && !preset.isShipped ? [lens(persona, t('Edit prompt'), 'dsh.editPrompt')] : []),
    ];
  });
}
