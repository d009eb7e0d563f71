import { t } from '@vscode/l10n';
import { at, type Draft } from '../../edits/draft';
import type { Instance } from '../../model/rows/instance';
import { pairsOf, type Node, type Pair } from '../../yaml/nodes';
import { changeTo, guess, say } from '../fixes';
import type { Fix, Report, Rule, TreeCheck } from '../rule';

export const SERVICE_RULES = ['service-not-isolated', 'service-missing'];

export const serviceKeys: Rule = {
  code: 'service-keys',
  about:
    '`inject` is a list or a map of service names, and `intercept` a map. `isolate` maps each service name to `true` or a label; `false` does not undo it.',
  isLocal: true,
  row(instance, check) {
    const { row, entryErrors } = instance;
    const isolate = entryErrors.length > 0 ? undefined : row.get('isolate');
    for (const pair of pairsOf(isolate)) {
      const report = describeRealm(pair, instance, check);
      if (report) check.report(report);
    }
    if (!isolate?.value || isolate.kind === 'mapping' || isolate.kind === 'expression') return;
    const names = [isolate.value].flat().filter((name) => typeof name === 'string');
    const mended = Object.fromEntries(names.map((name) => [name, true]));
    check.report({
      at: isolate,
      severity: 'warning',
      message: t('"isolate" must be a map such as "planMode: true"; as it is, it isolates nothing.'),
      fixes: [names.length > 0 && { ...changeTo(isolate, mended), title: t('Make it a map') }],
      explains: { within: row.node, rules: SERVICE_RULES },
    });
  },
  start({ row }, { report, failure }) {
    const [inject, intercept] = [row.get('inject'), row.get('intercept')];
    if (inject?.value && (inject.kind === 'scalar' || inject.kind === 'expression')) {
      report({
        at: inject,
        severity: 'error',
        message: say(t('"inject" must be a list of service names.'), failure),
        fixes: [
          typeof inject.value === 'string' && { ...changeTo(inject, [inject.value]), title: t('Make it a list') },
        ],
      });
    }
    if (intercept?.value && intercept.kind === 'scalar')
      report({
        at: intercept,
        severity: 'error',
        message: say(t('"intercept" must be a map of service names.'), failure),
      });
  },
};

/** Removes an entry of `isolate`, and with the last one the key itself. */
export function stopIsolating({ name, value }: Pair): Fix {
  const apply = (draft: Draft): void =>
    draft.remove(at(pairsOf(value.parent).length === 1 ? (value.parent as Node) : value));
  return { title: t('Stop isolating "{0}"', name), apply };
}

function describeRealm(pair: Pair, { row }: Instance, { mount }: TreeCheck): Report | undefined {
  const { name, key, value } = pair;
  if (typeof value.value === 'string' && /^(true|yes|on)$/i.test(value.value)) {
    const message = t(
      'This is a label, which shares the realm with every row in the process that uses it. Write true for a private realm.',
    );
    return { at: value, severity: 'information', message, fixes: [guess(changeTo(value, true))] };
  }
  if (value.value) return undefined;
  const isProvided = mount
    .registered('service')
    .some((item) => item.name === name && item.by.row.lineage.includes(row));
  return {
    at: key,
    severity: 'warning',
    message: t(
      'DSH isolates "{0}" all the same, and then no row here can get it. Write true, or remove the entry.',
      name,
    ),
    fixes: [isProvided ? changeTo(value, true) : stopIsolating(pair)],
    explains: { within: row.node, rules: SERVICE_RULES },
  };
}
