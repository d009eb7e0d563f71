import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { sentences } from '../base/sentences';
import type { Outcome, Session } from '../edits/operations/operation';
import { setDefault } from '../edits/operations/presets';
import { listPresetErrors } from './sharing/new-problems';

/** Refuses a preset with errors, because every new session would fail. */
export function setCheckedDefault(session: Session, args: { preset: string }): Outcome {
  const { home } = session;
  const outcome = setDefault(session, args);
  const preset = home.find(args.preset);
  const [error] = preset && !preset.isShipped ? listPresetErrors([home, preset]) : [];
  if (error) throw new Refusal(sentences(t('"{0}" has errors, so it cannot be the default.', args.preset), error));
  return outcome;
}
