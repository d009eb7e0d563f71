import { t } from '@vscode/l10n';
import { packageNameOf } from '../../model/code/packages';
import type { Rule } from '../rule';

export const companionRowMissing: Rule = {
  code: 'companion-row-missing',
  about:
    "A row belongs to an installed plugin whose own host row is missing or turned off: a prompt section without `@knopki/dsh-prompt-profiles`, or Codex Coding's preset row without its settings row.",
  tree({ host, mount, report }) {
    const seen = new Set<string>();
    for (const { row, plugin, module } of host.mount.isPartial ? [] : mount.running) {
      const main = plugin?.isCompanion && module.kind === 'package' && packageNameOf(row.name ?? '');
      if (!main || seen.has(main)) continue;
      seen.add(main);
      if (host.mount.withName(main).length > 0) continue;
      const off = host.mount.instances.find((instance) => instance.row.name === main)?.row;
      report({
        at: row.head,
        severity: 'warning',
        message: off
          ? t('This does nothing while the host row "{0}" is off.', off.label)
          : t('This does nothing without a host row for {0}. Add that bundle to the profile.', main),
        related: off && [{ at: off.get('disabled') ?? off.head, message: t('Turned off here') }],
      });
    }
  },
};
