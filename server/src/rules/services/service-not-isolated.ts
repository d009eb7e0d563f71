import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { derived, memoBy } from '../../base/memo';
import { isolateService } from '../../edits/isolate';
import { realmOf, type Registered } from '../../model/rows/mount';
import type { Row } from '../../model/rows/row';
import { pairsOf, type Pair } from '../../yaml/nodes';
import { didYouMean, moveRow, renameKey, say } from '../fixes';
import type { Report, Rule, TreeCheck } from '../rule';

export const serviceNotIsolated: Rule = {
  code: 'service-not-isolated',
  about:
    'A service that a preset provides must sit in an `isolate` realm, on the row or on a group around it and its users. Otherwise it would reach every session, and DSH refuses the preset.',
  tree(check) {
    const { mount, preset } = check;
    const leaks = preset ? mount.registered('service').filter(({ by, name }) => !realmOf(by.row, name)) : [];
    if (leaks.length === 0) return;
    const provided = new Set(mount.visible('service').map(({ name }) => name));
    const typoIn = derived((row: Row) =>
      memoBy((service: string) =>
        pairsOf(row.get('isolate')).find(({ name }) => !provided.has(name) && closest(name, [service])),
      ),
    );
    const emptyRealms = new Map(
      mount.instances.flatMap(({ row }) =>
        pairsOf(row.get('isolate'))
          .filter(({ name }) => mount.providersIn(realmOf(row, name)?.key, name).length === 0)
          .map(({ name }) => [name, row]),
      ),
    );
    for (const leak of leaks) check.report(describe(leak, typoIn, emptyRealms.get(leak.name), check));
  },
};

/** `emptyRealm` is a row that isolates the service and holds no provider of it. */
function describe(
  { name, by, conditional }: Registered,
  typoIn: (row: Row) => (service: string) => Pair | undefined,
  emptyRealm: Row | undefined,
  { mount, failure }: TreeCheck,
): Report {
  const severity = by.enabled && !conditional ? 'error' : 'warning';
  const problem = t('{0} provides the service "{1}", which no "isolate" around it names.', by.row.label, name);

  const explains = { within: by.row.head, rules: ['service-missing'] };
  const typo = by.row.lineage.map((row) => typoIn(row)(name)).find(Boolean);
  if (typo) {
    const message = say(problem, failure, didYouMean(name));
    return { at: typo.key, severity, message, fixes: [renameKey(typo, name)], explains };
  }
  return {
    at: by.row.head,
    severity,
    message: say(problem, failure),
    fixes: [
      moveRow(by.row, emptyRealm) ?? {
        title: t('Isolate "{0}"', name),
        apply: (draft) => isolateService(draft, mount, by, name),
      },
    ],
  };
}
