import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { settingsOverriding } from '../../model/home/settings-overrides';
import { itemsOf, pairOf } from '../../yaml/nodes';
import { guess, removeKey } from '../fixes';
import type { Rule } from '../rule';

export const patchOverridden: Rule = {
  code: 'patch-overridden',
  about:
    "A later layer replaces this config, or `settings.yaml`, where DSH's Plugins page writes, sets the same key. `dsh --dump-config` does not show the latter, nor that early releases replace the `roots` of `agent-presets`.",
  entry({ entry, target, outcome }, { home, host, report }) {
    const config = pairOf(entry, 'config');
    const live = target?.pair('config');
    if (!config || !target || !live || outcome !== 'overrode' || host.candidate) return;
    if (live !== config) {
      const related = [{ at: live.key, message: t('The config in force') }];
      // One layer overriding another is what layers are for; the same file doing so is a slip.
      const severity = live.key.file === config.key.file ? 'warning' : 'information';
      return report({
        at: config.key,
        severity,
        message: t('A later entry replaces this config whole, so it has no effect.'),
        related,
      });
    }
    const roots = pairOf(config.value, 'roots');
    const isForced = target === home.roster?.row && !('includeShippedRoot' in home.roster.config);
    if (roots && isForced && itemsOf(roots.value).length > 0) {
      const message = t(
        'This release of DSH replaces "roots" at every start, so presets in these folders are not listed.',
      );
      report({ at: roots.key, severity: 'warning', message });
    }
    for (const setting of settingsOverriding(home, target)) {
      const pair = pairOf(config.value, setting.name);
      if (!pair || isDeepStrictEqual(pair.value.value, setting.value.value)) continue;
      report({
        at: pair.key,
        severity: 'warning',
        message: t('settings.yaml also sets "{0}", and wins. Change or remove it there.', pair.name),
        related: [{ at: setting.key, message: t('The value in force') }],
        fixes: [guess({ ...removeKey(setting), title: t('Remove it from settings.yaml') })],
      });
    }
  },
};
