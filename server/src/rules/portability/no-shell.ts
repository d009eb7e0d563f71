import { t } from '@vscode/l10n';
import { PLATFORMS } from '../../model/code/script-scope';
import type { Mount, Registered } from '../../model/rows/mount';
import type { Rule } from '../rule';

const shellIn = (mount: Mount): Registered | undefined =>
  mount.registered('tool').find(({ name }) => name === 'bash' || name === 'pwsh');

export const noShell: Rule = {
  code: 'no-shell',
  about: 'Platform gates leave the preset with a shell tool on some platforms and none on others.',
  tree({ preset, mount, report }) {
    if (!preset || mount !== preset.mount || mount.openRows.length > 0) return;
    if (!mount.instances.some(({ row }) => row.get('disabled')?.kind === 'expression')) return;
    const shells = PLATFORMS.map((platform) => shellIn(preset.gatedFor(platform)));
    const without = PLATFORMS.filter((_, index) => !shells[index]);
    const gates = shells.find(Boolean)?.by.row.lineage.map((row) => row.get('disabled'));
    const gate = gates?.find((node) => node?.kind === 'expression');
    if (gate && without.length > 0)
      report({
        at: gate,
        severity: 'information',
        message: t('On {0}, this preset has no shell tool.', without.join(', ')),
      });
  },
};
