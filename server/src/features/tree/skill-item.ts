import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import type { PresetSkill } from '../../model/home/skills';
import { findingsIn } from '../../rules/check-file';
import { locate } from '../location';
import { describeSkillStatus } from '../skill-status';
import { dotted, lines, type Subject, type TreeItem } from './item';

export function skillItem(home: Home, subject: Subject, preset: Preset, skill: PresetSkill): TreeItem {
  const { name, description, file, root, status, modelInvocable, userInvocable } = skill;
  const origins = {
    project: t('project'),
    preset: undefined,
    custom: root.path,
    home: '$DSH_HOME',
    agents: '~/.agents',
    bundled: t('bundled'),
  };
  const isFaulty = status === 'invalid' || status === 'unreachable';
  return {
    subject: { preset: subject.preset, skill: file.path },
    label: name,
    description: dotted(origins[root.origin], describeSkillStatus(status), !userInvocable && t('hidden from the user')),
    tooltip: lines(description, isFaulty && findingsIn(home, file.path)[0]?.message, file.path),
    icon: isFaulty ? 'warning' : 'lightbulb',
    tone: isFaulty ? 'warning' : status === 'shadowed' ? 'muted' : undefined,
    traits: ['skill', !(preset.isShipped && root.origin === 'preset') && 'editable'],
    checked: modelInvocable,
    at: locate(file.firstLine),
  };
}
