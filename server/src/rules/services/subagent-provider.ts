import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { ROLES } from '../../release/roles';
import { changeTo, didYouMean, guess, say, switchRows } from '../fixes';
import type { Rule } from '../rule';

export const subagentProvider: Rule = {
  code: 'subagent-provider',
  about:
    'A row names a subagent provider that nothing registers. The preset mounts, and the tool is silently missing or fails when called. Or it gives `agentPreset` to a provider that forks, which fails the preset.',
  start(instance, { preset, mount, report, failure }) {
    for (const node of instance.enabled === false ? [] : instance.valuesOf('subagent-provider')) {
      const name = instance.read(node);
      const known = mount.visible('subagent-provider').map((provider) => provider.name);
      const isFork = mount
        .visible('subagent-provider')
        .some((item) => item.name === name && item.by.row.name === ROLES.forkProvider);
      const presetKey = isFork ? instance.valuesOf('preset')[0] : undefined;
      if (presetKey) {
        const problem = t(
          'The provider "{0}" continues the parent\'s session, so it cannot run another preset.',
          String(name),
        );
        report({
          at: node,
          severity: 'error',
          message: say(problem, failure),
          related: [{ at: presetKey, message: t('Names a preset') }],
        });
      }
      if (typeof name !== 'string' || known.includes(name)) continue;
      const meant = closest(name, known);
      const mayExist =
        mount.isPartial ||
        [...mount.openRows, ...(mount.host?.openRows ?? [])].some(
          ({ plugin }) => !plugin || plugin.inject.includes('subagents') || !plugin.registers.length,
        );
      report({
        at: node,
        severity: mayExist && !meant ? 'information' : 'warning',
        message: say(
          t('No subagent provider "{0}" is installed, so this row will silently do nothing.', name),
          didYouMean(meant) || t('There are: {0}.', known.join(', ')),
        ),
        fixes: [
          meant
            ? changeTo(node, meant)
            : !!preset && instance.row.name === ROLES.subagentTool && guess(switchRows([instance], false, mount)),
        ],
      });
    }
  },
};
