import type { Rule } from '../rule';
import { companionRowMissing } from './companion-row-missing';
import { promptDuplicateId } from './prompt-duplicate-id';
import { promptInsertReplaced } from './prompt-insert-replaced';
import { promptProfileChoice } from './prompt-profile-choice';
import { promptSectionConditional } from './prompt-section-conditional';
import { promptSectionSkipped } from './prompt-section-skipped';
import { settingIgnored } from './setting-ignored';

export const COMPANION_RULES: readonly Rule[] = [
  companionRowMissing,
  promptDuplicateId,
  promptSectionSkipped,
  promptSectionConditional,
  promptProfileChoice,
  promptInsertReplaced,
  settingIgnored,
];
