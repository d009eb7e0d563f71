import { dirname } from 'node:path';
import { t } from '@vscode/l10n';
import type { Rule } from '../rule';

export const folderNotRead: Rule = {
  code: 'folder-not-read',
  about:
    'From 0.1.7, DSH no longer reads `.agent-presets/`. The preset vanishes from the picker until it is migrated to a declaration.',
  file({ home, file, role, report }) {
    const { release } = home.setup;
    if (role !== 'composition' || !release.declaresPresets) return;
    const preset = home.presetAt(dirname(file.path));
    if (preset.isShipped) return;
    if (home.declaredIn(home.host).some(({ id, isShipped }) => id === preset.id && !isShipped)) {
      const message = t(
        '"{0}" is now declared in the profile, and this folder is no longer read. Remove it when you no longer need it.',
        preset.id,
      );
      return report({
        at: file.firstLine,
        severity: 'information',
        message,
        explains: { within: file.span(0, file.text.length) },
        isFinal: true,
      });
    }
    const message = t(
      'DSH {0} does not read preset folders, so this preset vanishes. Migrate it to a declaration.',
      release.version,
    );
    report({ at: file.firstLine, severity: preset.isInHome ? 'warning' : 'information', message, isFinal: true });
  },
};
