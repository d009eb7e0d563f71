import { t } from '@vscode/l10n';
import { realmOf } from '../../model/rows/mount';
import { servicesOf, shortName } from '../../release/catalog';
import { factsOf } from '../../release/plugin-facts';
import { guess, removeRow, say } from '../fixes';
import type { Rule } from '../rule';

export const hostOnlyPlugin: Rule = {
  code: 'host-only-plugin',
  about:
    'The plugin serves the whole process, and the host already runs it. A second copy in a preset fails, and an isolated copy does not affect the host: a preset cannot choose the model that way.',
  start({ row, plugin, registers }, { preset, mount, report, failure }) {
    if (!preset || plugin?.plane !== 'host' || !row.name) return;
    const services = servicesOf({ registers });
    const [twin] = mount.host?.withName(row.name) ?? [];
    if (!twin) return;
    const isIsolated = services.length > 0 && services.every((service) => realmOf(row, service));
    const isUsed = mount.running.some((other) =>
      services.some((service) => other.needs.includes(service) && mount.providers(service, other.row)[0]?.row === row),
    );
    // A plugin that takes its name from its config can run twice under two names.
    const clashes =
      services.length > 0
        ? !isIsolated || factsOf(row.name)?.isUnique
        : plugin.clashesWithHost && !factsOf(row.name)?.registers && !row.lineage.some((group) => group.get('isolate'));
    if (!clashes && (!isIsolated || isUsed)) return;
    const advice = t('Configure the host\'s row "{0}" in a patch instead.', twin.row.label);
    const problem = clashes
      ? say(t('The host already runs {0}.', shortName(row.name)), failure)
      : t('An isolated copy of {0} does not affect the host, and no row here uses it.', shortName(row.name));
    report({
      at: row.head,
      severity: clashes ? 'error' : 'warning',
      message: say(problem, advice),
      related: [{ at: twin.row.head, message: t("The host's row") }],
      fixes: [guess(removeRow(row.node))],
    });
  },
};
