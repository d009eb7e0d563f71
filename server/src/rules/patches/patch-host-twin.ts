import { t } from '@vscode/l10n';
import { flatten } from '../../model/rows/row';
import { get, type Node } from '../../yaml/nodes';
import type { Rule } from '../rule';

export const patchHostTwin: Rule = {
  code: 'patch-host-twin',
  about:
    "The host keeps disabled rows with the same ids as the presets' rows, such as `tool-web`. Patching one succeeds, and changes no preset.",
  entry({ entry, target, outcome, displaced }, { home, host, mount, report }) {
    const instance = target && outcome === 'overrode' ? mount.instanceOf(target) : undefined;
    if (!target || instance?.enabled !== false || instance.plugin?.plane !== 'preset') return;
    const before = get(entry, 'disabled')
      ? displaced?.find(({ name }) => name === 'disabled')?.value
      : target.get('disabled');
    if (before?.value !== true || host.composition().layerOf(before.file)?.origin !== 'shipped') return;
    const twins = home.listRegisteredPresets(host).flatMap((preset) =>
      flatten(preset.rows())
        .filter(({ id }) => id === target.id)
        .map((row) => ({ preset, row })),
    );
    report({
      at: get(entry, 'id') as Node,
      // A bundle may be meant for a profile without presets, where the row is on.
      severity: host.candidate ? 'information' : 'warning',
      message: t(
        'This reaches only the host\'s disabled "{0}", and changes no preset. Edit the row in a preset instead.',
        target.label,
      ),
      related: twins
        .slice(0, 5)
        .map(({ preset, row }) => ({ at: row.head, message: t('In the preset "{0}"', preset.id) })),
    });
  },
};
