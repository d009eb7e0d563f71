import { t } from '@vscode/l10n';
import type { Effect } from '../edits/plan';

export function describeEffect(effect: Effect): string {
  if (effect === 'restart') return t('Restart DSH: once used, this preset cannot mount again in the same process.');
  return effect === 'at-once' ? t('A running DSH sees it at once.') : t('DSH uses it from the next session.');
}
