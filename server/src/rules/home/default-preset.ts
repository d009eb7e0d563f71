import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { describeNotOffered } from '../../edits/operations/presets/default';
import { ROSTER_SETTINGS } from '../../model/home/home';
import { DeclaredPreset } from '../../model/home/preset';
import { followRenames } from '../../release/migrations';
import { get } from '../../yaml/nodes';
import { changeTo, didYouMean, say, guess } from '../fixes';
import type { Rule } from '../rule';

export const defaultPreset: Rule = {
  code: 'default-preset',
  about:
    'The default names no preset, so every session that relies on it fails. From 0.4.1, a hidden or legacy default is silently skipped.',
  file({ home, file, role, report }) {
    if (role !== 'settings' && role !== 'patch') return;
    // Empty text is a choice too.
    const saved = get(home.settings?.yaml.root, ROSTER_SETTINGS, 'default');
    const node = saved?.value === '' ? saved : home.defaultChoice;
    const config = home.setup.release.declaresPresets && !node ? home.roster?.row.pair('config') : undefined;
    if (
      config?.key.file === file &&
      config.value.kind === 'mapping' &&
      !home.roster?.config.default &&
      !home.roster?.config.selectedDefault
    ) {
      const message = t('This replaces the whole config and names no default preset, so new sessions will fail.');
      report({ at: config.key, severity: 'error', message });
    }
    if (node?.file !== file) return;
    const { presetIds } = home;
    const chosen = String(node.value);
    const { release } = home.setup;
    const id = home.resolveAlias(chosen);
    if (presetIds.includes(id)) {
      if (home.defaultId === id && id === chosen) return;
      const problem =
        id === chosen
          ? describeNotOffered(id, release.version)
          : t('DSH {0} has no preset "{1}".', release.version, chosen);
      const outcome = home.defaultId && t('New sessions use "{0}".', home.defaultId);
      const fix = !!home.defaultId && guess(changeTo(node, home.defaultId));
      return report({ at: node, severity: 'warning', message: say(problem, outcome), fixes: [fix] });
    }
    const renamed = followRenames(release.migrations, 'preset', chosen);
    const byName = home
      .listRegisteredPresets(home.host)
      .find(
        (preset) =>
          preset.name === chosen || (preset instanceof DeclaredPreset && preset.declaration.row.id === chosen),
      );
    const meant = [renamed, byName?.id, closest(chosen, presetIds)].find(
      (other) => other && presetIds.includes(other) && home.isOffered(other),
    );
    report({
      at: node,
      // Where presets are declared, a plugin can register one that no file declares.
      severity: release.declaresPresets && home.host.mount.mayRegisterAnything ? 'warning' : 'error',
      message: say(t('There is no preset "{0}", so new sessions will fail.', chosen), didYouMean(meant)),
      fixes: [!!meant && changeTo(node, meant)],
    });
  },
};
