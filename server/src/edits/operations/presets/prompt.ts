import { t } from '@vscode/l10n';
import { Refusal } from '../../../base/refusal';
import { ROLES } from '../../../release/roles';
import { get } from '../../../yaml/nodes';
import { at } from '../../draft';
import { freshId } from '../../isolate';
import { rowListOf } from '../../writable';
import { editablePreset, effectOf } from '../editable';
import type { Outcome, Session } from '../operation';

/** `replacing` is the text that the user started from; if the file has another by now, nothing is overwritten. */
export function setPrompt(
  session: Session,
  { preset: key, text, replacing }: { preset: string; text: string; replacing?: string },
): Outcome {
  const { draft } = session;
  const preset = editablePreset(session, key);
  const { persona, promptKey, prompt, mount } = preset;
  const list = rowListOf(preset);
  if (prompt?.kind === 'expression' || persona?.row.get('config')?.kind === 'expression') {
    throw new Refusal(t('The prompt of "{0}" is computed by {1}. Edit it in the YAML.', preset.id, '!!js'));
  }
  if (replacing !== undefined && (prompt?.value ?? '') !== replacing && prompt?.value !== text) {
    session.ask({
      id: 'changed',
      message: t('The prompt of "{0}" was changed elsewhere after you opened it.', preset.id),
      choices: [{ answer: 'overwrite', label: t('Overwrite') }],
    });
  }
  if (!persona)
    draft.insert(at(list), [{ id: freshId('persona', mount), name: ROLES.persona, config: { [promptKey]: text } }], 0);
  else {
    const twinKey = promptKey === 'text' ? 'prefix' : 'text';
    const twin = get(persona.row.get('config'), twinKey);
    if (twin && !prompt) draft.renameKey(at(twin), promptKey);
    // A preset that serves several releases has the text twice, and should go on agreeing with itself.
    else if (twin && twin.value === prompt?.value) draft.set(at(twin), text);
    draft.set(at(persona.row.node, 'config', promptKey), text);
  }
  const notes =
    persona?.enabled === false ? [t('It has no effect while the row "{0}" is off.', persona.row.label)] : [];
  return { title: t('Set the prompt of "{0}"', preset.id), effect: effectOf(session, preset), notes };
}
