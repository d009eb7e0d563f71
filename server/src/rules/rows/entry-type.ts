import { t } from '@vscode/l10n';
import { readFlag } from '../../model/home/skills';
import type { EntryError } from '../../model/rows/entry-errors';
import type { Row } from '../../model/rows/row';
import { contains, pairHolding, sourceOf } from '../../yaml/nodes';
import { markOf } from '../config/faults';
import { changeTo, say } from '../fixes';
import type { Fix, Rule } from '../rule';
import { SERVICE_RULES, stopIsolating } from './service-keys';

export const entryType: Rule = {
  code: 'entry-type',
  about:
    'From 0.2.3, DSH drops a row whose `id`, `group`, `disabled`, `inject`, `intercept` or `isolate` has the wrong type, and runs the other rows.',
  isLocal: true,
  row({ row, entryErrors, parent }, { home, preset, report }) {
    const isRequired = !preset && !!home.setup.release.layout.requiredRows?.includes(row.id ?? '');
    for (const error of entryErrors) {
      report({
        at: markOf(error.node),
        severity: isRequired ? 'error' : parent?.enabled === false ? 'hint' : 'warning',
        message: say(describeExpectation(error, row), isRequired ? t('DSH will not start.') : t('DSH drops this row.')),
        fixes: [createFix(error, row)],
        explains: {
          within: row.overrides.find((entry) => contains(entry, error.node)) ?? row.node,
          rules: [...SERVICE_RULES, 'patch-starves-row', 'disabled-not-boolean', 'service-keys', 'row-shape'],
        },
      });
    }
  },
};

function describeExpectation({ key, node }: EntryError, row: Row): string {
  if (key === 'id') return t('"id" must be text.');
  if (key === 'inject') return t('"inject" must be a list of service names.');
  if (key === 'intercept') return t('"intercept" must be a map of service names.');
  if (key !== 'isolate') return t('"{0}" must be true or false, without quotes.', key);
  return node === row.get(key)
    ? t('"isolate" must be a map such as "planMode: true".')
    : t('Each value of "isolate" must be true or a label.');
}

function createFix({ key, node }: EntryError, row: Row): Fix | undefined {
  const { value } = node;
  if (key === 'id')
    return node.kind === 'scalar' ? { ...changeTo(node, sourceOf(node)), title: t('Add quotes') } : undefined;
  if (key === 'group' || key === 'disabled') {
    const flag = readFlag(value);
    return flag === undefined ? undefined : changeTo(node, flag);
  }
  const pair = pairHolding(node);
  if (node !== row.get(key)) return pair && (value === false ? stopIsolating(pair) : changeTo(node, true));
  const names = [value].flat().filter((name) => typeof name === 'string');
  if (names.length === 0 || key === 'intercept') return undefined;
  if (key === 'inject') return { ...changeTo(node, names), title: t('Make it a list') };
  return { ...changeTo(node, Object.fromEntries(names.map((name) => [name, true]))), title: t('Make it a map') };
}
