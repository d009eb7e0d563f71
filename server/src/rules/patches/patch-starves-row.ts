import { t } from '@vscode/l10n';
import { Home } from '../../model/home/home';
import { Host } from '../../model/home/host';
import { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { provides, starvationsIn, type Starvation } from '../../model/rows/starvation';
import { servicesOf, type Registration } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { get, pairOf, spanOf } from '../../yaml/nodes';
import { guess, removeKey, removeRow, say } from '../fixes';
import type { Rule } from '../rule';

export const patchStarvesRow: Rule = {
  code: 'patch-starves-row',
  about:
    'A patch turns off a row whose service others need. The rows that wait for it do not start, and neither do the presets that hold them.',
  entry({ entry, target }, { home, host, mount, report, failure }) {
    const disabled = pairOf(entry, 'disabled');
    const instance = target && disabled && target.pair('disabled') === disabled ? mount.instanceOf(target) : undefined;
    if (!disabled || instance?.enabled !== false) return;
    const silenced = mount.instances.filter(({ row }) => row.lineage.includes(instance.row));
    const starvedIn = (tree: Mount): Starvation[] =>
      starvationsIn(tree, home.setup.catalog).filter(
        ({ service, realm }) => !realm && silenced.some((row) => provides(row, service)),
      );

    const shared = {
      at: spanOf(disabled),
      explains: { within: spanOf(disabled), rules: ['service-missing'] },
      fixes: [guess(entry.pairs.length <= 2 + Number(!!get(entry, 'name')) ? removeRow(entry) : removeKey(disabled))],
    };
    if (breaksSessions(instance, home, host)) {
      const message = t('No session can run without "{0}".', instance.row.label);
      return report({ ...shared, severity: host.candidate ? 'information' : 'error', message });
    }
    if (!silenced.some((instance) => servicesOf(instance).length > 0)) return;
    const consumers = starvedIn(mount).flatMap((starvation) => starvation.consumers);
    if (consumers.length > 0) {
      const labels = [...new Set(consumers.map(({ row }) => row.label))].join(', ');
      return report({
        ...shared,
        severity: consumers.some(({ enabled }) => enabled) && !host.candidate ? 'error' : 'warning',
        message: say(
          t('These rows need a service of "{0}": {1}.', instance.row.label, labels),
          failure,
          t('Turn them off too.'),
        ),
        related: consumers.map(({ row }) => ({ at: row.head, message: t('Waits for it') })),
      });
    }
    const presets =
      host === home.host ? home.listRegisteredPresets(host).filter((preset) => starvedIn(preset.mount).length > 0) : [];
    if (presets.length === 0) return;
    const message = t(
      'These presets need a service of "{0}", and will fail to mount: {1}.',
      instance.row.label,
      presets
        .slice(0, 8)
        .map(({ id }) => id)
        .join(', '),
    );
    report({ ...shared, severity: presets.some(({ id }) => id === home.defaultId) ? 'error' : 'warning', message });
  },
};

/** Sessions use some host rows without injecting a service, so no row waits for them. */
function breaksSessions({ row, registers }: Instance, home: Home, host: Host): boolean {
  const { mount } = host;
  if (mount.mayRegisterAnything || host.composition().layerOf(row.node.file)?.origin !== 'shipped') return false;
  if (row.name === ROLES.agentLoop) return mount.withName(ROLES.agentLoop).length === 0;
  const provider = home.setup.release.declaresPresets && mount.withName(ROLES.defaultModel)[0]?.config.provider;
  const isProvider = ({ kind, name }: Registration): boolean => kind === 'model-provider' && name === provider;
  if (registers.some(isProvider)) return !mount.registered('model-provider').some(isProvider);
  const defaultPreset = home.listRegisteredPresets(host).find(({ id }) => id === home.defaultId);
  const isRegistry =
    registers.some(({ kind }) => kind === 'presentation') && !!home.setup.catalog.plugins[ROLES.nativeRegistry];
  return isRegistry && (defaultPreset?.mount ?? mount).visible('presentation').length === 0;
}
