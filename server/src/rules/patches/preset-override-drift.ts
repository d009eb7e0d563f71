import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { flatten, rowsIn } from '../../model/rows/row';
import { shortName } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { get, type Node } from '../../yaml/nodes';
import type { Rule } from '../rule';

const listPlugins = (config: Node | undefined): string[] =>
  unique(
    flatten(rowsIn(get(config, 'plugins'))).flatMap(
      (row) => (!row.isGroup && row.get('disabled')?.value !== true && row.name) || [],
    ),
  );

export const presetOverrideDrift: Rule = {
  code: 'preset-override-drift',
  about:
    'An override restates all the rows of a built-in preset, so it does not get those that a later release adds. This lists the plugins that it lacks.',
  entry({ entry, target, displaced }, { host, report }) {
    const original = displaced?.find(({ name }) => name === 'config')?.value;
    const config = get(entry, 'config');
    if (target?.name !== ROLES.declaration || !original || !get(config, 'plugins')) return;
    if (host.composition().layerOf(original.file)?.origin !== 'shipped') return;
    const restated = new Set(flatten(rowsIn(get(config, 'plugins'))).map(({ name }) => name));
    const missing = listPlugins(original).filter((name) => !restated.has(name));
    if (missing.length === 0) return;
    const message = t(
      'This replaces the built-in preset of DSH {0}, and lacks these of its plugins: {1}.',
      host.setup.release.version,
      missing.map(shortName).join(', '),
    );
    report({ at: get(entry, 'id') as Node, severity: 'information', message, isFinal: true });
  },
};
