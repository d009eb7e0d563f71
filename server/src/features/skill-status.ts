import { t } from '@vscode/l10n';
import type { PresetSkill } from '../model/home/skills';

/** Nothing for a skill that loads. */
export function describeSkillStatus(status: PresetSkill['status']): string | undefined {
  return { loaded: undefined, shadowed: t('shadowed'), invalid: t('will not load'), unreachable: t('not loaded') }[
    status
  ];
}
