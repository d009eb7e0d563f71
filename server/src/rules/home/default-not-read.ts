import { t } from '@vscode/l10n';
import type { Draft } from '../../edits/draft';
import { writeDefault } from '../../edits/operations/presets';
import { followRenames } from '../../release/migrations';
import { stringOf } from '../../yaml/nodes';
import type { Rule } from '../rule';

export const defaultNotRead: Rule = {
  code: 'default-not-read',
  about:
    "From 0.1.7, the default preset is kept in the profile's patch, and the one in `settings.yaml` is left behind.",
  file({ home, file, role, report }) {
    const node = role === 'settings' ? home.strandedDefault : undefined;
    const saved = stringOf(node);
    if (!saved || node?.file !== file) return;
    const { release } = home.setup;
    const id = home.presetIds.includes(saved) ? saved : followRenames(release.migrations, 'preset', saved);
    if (id === home.defaultId) return;
    const apply = (draft: Draft): void => writeDefault({ home, draft }, id);
    report({
      at: node,
      severity: 'warning',
      message: t('DSH {0} does not take its default preset from here. Migrate to keep "{1}".', release.version, id),
      fixes: [
        home.presetIds.includes(id) && home.isOffered(id) && { title: t('Set the default in the profile'), apply },
      ],
    });
  },
};
