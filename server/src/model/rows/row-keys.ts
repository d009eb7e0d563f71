import { t } from '@vscode/l10n';
import { derived } from '../../base/memo';
import { Refusal, unknownName } from '../../base/refusal';
import { shortName } from '../../release/catalog';
import type { Instance } from './instance';
import type { Mount } from './mount';

/** What commands call each row of a tree: its id if that is unique, else its name and position. */
export const rowKeys = derived(({ instances }: Mount): readonly string[] => {
  const counts = new Map<string | undefined, number>();
  for (const { row } of instances) counts.set(row.id, (counts.get(row.id) ?? 0) + 1);
  return instances.map(({ row: { id, label } }, index) =>
    id !== undefined && counts.get(id) === 1 ? id : `${label}#${index + 1}`,
  );
});

/** `key` is one of `rowKeys`, or a module's name that only one row has. */
export function requireRow(mount: Mount, key: string): Instance {
  const { instances } = mount;
  const keys = rowKeys(mount);
  const tests: ((instance: Instance, index: number) => boolean)[] = [
    ({ row }, index) => keys[index] === key || row.id === key,
    ({ row }) => row.name === key || shortName(row.name ?? '') === key,
  ];
  const matches = tests.map((test) => instances.filter(test)).find(({ length }) => length > 0) ?? [];
  if (!matches[0]) throw unknownName(t('There is no row "{0}".', key), key, keys);
  if (matches.length > 1)
    throw new Refusal(
      t(
        '"{0}" fits several rows. Name one of: {1}.',
        key,
        matches.map((other) => keys[instances.indexOf(other)]).join(', '),
      ),
    );
  return matches[0];
}
