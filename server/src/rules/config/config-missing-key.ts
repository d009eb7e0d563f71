import { t } from '@vscode/l10n';
import { isRecord } from '../../base/collections';
import { at, type Draft } from '../../edits/draft';
import type { Instance } from '../../model/rows/instance';
import { ROLES } from '../../release/roles';
import { nameOf } from '../../schema/describe-fault';
import type { Fault } from '../../schema/faults';
import { keysOf } from '../../schema/schema';
import { say } from '../fixes';
import type { Fix, Rule, TreeCheck } from '../rule';
import { markOf, nearestNode } from './faults';

export const configMissingKey: Rule = {
  code: 'config-missing-key',
  about:
    "The plugin requires a key that its config lacks. A patch replaces a row's config whole, so it must restate required keys.",
  isLocal: true,
  start(instance, check) {
    const missing = instance.faults.filter(({ kind }) => kind === 'missing');
    const [first] = missing;
    if (!first) return;
    const { row } = instance;
    const node = nearestNode(row.get('config'), first.path);

    const names = missing.flatMap((fault) => (fault.path.length > 0 ? nameOf(fault) : requiredKeys(fault)));
    const isOverride = row.overrides.includes(row.get('config')?.parent as never);
    check.report({
      at: node ? markOf(node) : row.head,
      severity: 'error',
      message: say(
        t('{0} requires {1}.', row.label, names.map((name) => `"${name}"`).join(', ')),
        isOverride && t('A patch replaces the whole config.'),
        check.failure,
      ),
      fixes: [addKeys(instance, missing, check)],
    });
  },
};

function requiredKeys({ schema }: Fault): string[] {
  const [first = schema] = schema.options ?? [];
  return Object.entries(keysOf(first))
    .filter(([, key]) => key.required)
    .map(([name]) => name);
}

/** Takes each value from the config that a patch displaced, or from how DSH's own presets set it. */
function addKeys({ row, plugin }: Instance, missing: readonly Fault[], { host, preset }: TreeCheck): Fix | undefined {
  const config = row.get('config');
  const applications = preset ? [] : host.composition().applications.filter(({ entry }) => entry === config?.parent);
  const displaced = applications.flatMap((item) => item.displaced ?? []).find(({ name }) => name === 'config')?.value;
  const example = row.name === ROLES.declaration ? { id: row.id?.replace(/^preset-/, '') } : plugin?.example;
  const known: Record<string, unknown> = {
    ...example,
    ...(displaced?.file.path && isRecord(displaced.value) && displaced.value),
  };
  const keys = missing.map(({ path }) => (path.length === 1 ? String(path[0]) : ''));
  if (config?.kind === 'expression' || keys.some((key) => known[key] === undefined)) return undefined;
  const apply = (draft: Draft): void =>
    keys.forEach((key) => draft.set(config ? at(config, key) : at(row.node, 'config', key), known[key]));
  return {
    title:
      row.name === ROLES.declaration ? t('Add {0}', keys.join(', ')) : t('Add {0} as DSH sets it', keys.join(', ')),
    apply,
  };
}
