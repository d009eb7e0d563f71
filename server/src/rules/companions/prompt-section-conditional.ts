import { t } from '@vscode/l10n';
import { AUDIENCES } from '../../model/companions/prompt-profiles';
import { libraryOf } from '../../model/prompt-profiles/library';
import { skipByScope, skipByText } from '../../model/prompt-profiles/skips';
import { referencesIn } from '../../model/variables';
import { get, pairOf } from '../../yaml/nodes';
import type { Rule } from '../rule';

export const promptSectionConditional: Rule = {
  code: 'prompt-section-conditional',
  about:
    'Only some sessions get this prompt section: its scope leaves agents out (a fork gets neither `main-only` nor `subagents-only` sections), or it has no text but its variables.',
  tree({ host, preset, report }) {
    if (preset) return;
    const { profiles, sections } = libraryOf(host);
    for (const { scope, node } of profiles.all.flatMap(({ references }) => references)) {
      const skip = AUDIENCES.map((as) => skipByScope(scope, as)).find(Boolean);
      if (skip) report({ at: get(node, 'scope') ?? node, severity: 'hint', message: skip.message });
    }
    for (const { body = '', instance } of sections.all) {
      const blanks = Object.fromEntries(referencesIn(body).flatMap(({ name }) => (name ? [[name, '']] : [])));
      const key = pairOf(instance.row.get('config'), 'body')?.key;
      if (!key || skipByText(body, blanks)?.reason !== 'empty-after-interpolation') continue;
      const message = t('This section is only variables, so it is skipped whenever they are empty.');
      report({ at: key, severity: 'hint', message });
    }
  },
};
