import { t } from '@vscode/l10n';
import { at, type Draft } from '../../edits/draft';
import { droppedKeys } from '../../model/rows/dropped-keys';
import { ROLES } from '../../release/roles';
import { keysOf } from '../../schema/schema';
import { pairOf, type Pair } from '../../yaml/nodes';
import { say } from '../fixes';
import type { Rule } from '../rule';

export const patchDropsKeys: Rule = {
  code: 'patch-drops-keys',
  about:
    "A patch replaces a row's `config` whole, so keys that it leaves out silently go back to the plugin's defaults.",
  entry(application, { home, host, mount, report, failure }) {
    const config = pairOf(application.entry, 'config');
    const instance = application.target && mount.instanceOf(application.target);
    if (!config || !instance || instance.enabled === false) return;
    const schema = instance.plugin?.config;
    const dropped = droppedKeys(application, schema);
    if (dropped.length === 0) return;
    const isFatal =
      dropped.some(({ name }) => keysOf(schema)[name]?.required) && instance.row.pair('config') === config;
    // The metadata of an overridden preset is the author's to choose, and DSH's stock persona is only a fallback.
    const isStockPersona = ({ name, key }: Pair): boolean =>
      instance.row.name === ROLES.systemPrompt &&
      keysOf(schema)[name]?.role === 'prompt' &&
      host.composition().layerOf(key.file)?.origin === 'shipped';
    const isHarmless =
      instance.row.name === ROLES.declaration || (home.setup.release.declaresPresets && dropped.every(isStockPersona));
    const names = dropped.map(({ name }) => `"${name}"`).join(', ');
    const apply = (draft: Draft): void =>
      dropped.forEach(({ name, value }) => draft.set(at(config.value, name), value.value));
    report({
      at: config.key,
      severity: isHarmless && !isFatal ? 'information' : 'warning',
      message: isFatal
        ? say(t('This replaces the whole config and drops {0}, which the plugin requires.', names), failure)
        : t('This replaces the whole config, so {0} goes back to its default. Restate what you want to keep.', names),
      related: dropped.map(({ key }) => ({ at: key, message: t('Set here before') })),
      // An outline has no values to restate.
      fixes: [dropped.every(({ value }) => value.file.path) && { title: t('Restate the dropped keys'), apply }],
    });
  },
};
