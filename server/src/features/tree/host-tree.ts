import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import type { Instance } from '../../model/rows/instance';
import { findingsIn } from '../../rules/check-file';
import { locate } from '../location';
import { lines, type Subject, type TreeItem } from './item';
import { rowItems, worstOf } from './row-items';

export function hostTree(home: Home, subject: Subject | undefined): TreeItem[] {
  const { host } = home;
  const composition = host.composition();
  const findings = (): ReturnType<typeof findingsIn> =>
    composition.layers.flatMap(({ origin, file }) => (origin === 'shipped' ? [] : findingsIn(home, file.path)));
  if (!subject) {
    return [
      {
        subject: { folder: 'layers' },
        label: t('Layers'),
        description: host.profile,
        icon: 'versions',
        traits: ['layers'],
        expansion: 'expanded',
      },
      {
        subject: { folder: 'host' },
        label: t('Rows'),
        description: String(host.mount.instances.length),
        icon: 'server',
        traits: ['host'],
        expansion: 'collapsed',
      },
    ];
  }
  if (subject.folder === 'layers') {
    return composition.layers.map(({ label, file, origin }) => {
      const problem = origin === 'shipped' ? undefined : worstOf(findingsIn(home, file.path));
      const icon = problem?.severity ?? (origin === 'shipped' || origin === 'bundle' ? 'package' : 'file-code');
      return {
        subject: { path: file.path || label },
        label,
        tooltip: lines(file.path, problem?.message),
        icon,
        tone: problem?.severity,
        traits: ['layer', !!file.path && 'file'],
        at: locate(file.firstLine),
      };
    });
  }
  const lastLayer = ({ row }: Instance): string | undefined =>
    composition.layerOf((row.overrides.at(-1) ?? row.node).file)?.label;
  return rowItems({
    mount: host.mount,
    subject,
    findings: findings(),
    platform: home.setup.platform,
    traits: () => ['host-row'],
    note: lastLayer,
  });
}
