import { t } from '@vscode/l10n';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { rowKeys } from '../../model/rows/row-keys';
import { maskText } from '../../model/secrets';
import { shortName } from '../../release/catalog';
import { isSerious, type Finding } from '../../rules/rule';
import { contains, pairsOf } from '../../yaml/nodes';
import { describeGate } from '../language/describe';
import { locate } from '../location';
import { dotted, lines, type Subject, type TreeItem } from './item';

export function worstOf(findings: readonly Finding[]): (Finding & { severity: 'error' | 'warning' }) | undefined {
  return (findings.find(({ severity }) => severity === 'error') ?? findings.find(isSerious)) as ReturnType<
    typeof worstOf
  >;
}

export interface RowsView {
  readonly mount: Mount;
  /** What every item's subject starts from, with the key of the group whose rows are wanted. */
  readonly subject: Subject;
  readonly findings: readonly Finding[];
  readonly platform: string;
  traits(instance: Instance): TreeItem['traits'];
  note?(instance: Instance): string | undefined;
}

export function rowItems({ mount, subject, findings, platform, traits, note }: RowsView): TreeItem[] {
  const keys = rowKeys(mount);
  const parent = subject.row === undefined ? undefined : mount.instances[keys.indexOf(subject.row)];
  if (subject.row !== undefined && !parent) return [];
  return mount.instances.flatMap((instance, index): TreeItem[] => {
    if (instance.parent !== parent) return [];
    const { row, switchedOn, enabled, plugin, module } = instance;
    const gate = row.get('disabled');
    const problem = worstOf(
      findings.filter(({ at }) => [row.node, ...row.overrides].some((node) => contains(node, at))),
    );
    const isolates = pairsOf(row.get('isolate'))
      .map(({ name }) => name)
      .join(', ');
    const plugins = row.isGroup
      ? isolates && t('isolates {0}', isolates)
      : shortName(row.name ?? '').replace(/^dsh-/, '');
    return [
      {
        subject: { ...subject, row: keys[index] },
        label: row.id ?? shortName(row.label),
        description: dotted(
          plugins !== row.id && row.id && plugins,
          gate?.kind === 'expression' && describeGate(switchedOn, platform),
          note?.(instance),
        ),
        tooltip: lines(
          row.name,
          plugin?.description,
          gate?.kind === 'expression' && `disabled: !!js ${maskText(gate.code)}`,
          problem?.message,
        ),
        icon:
          problem?.severity ??
          (row.isGroup
            ? 'layers'
            : module.kind === 'file'
              ? 'file-code'
              : instance.registers.some(({ kind }) => kind === 'tool')
                ? 'tools'
                : 'plug'),
        tone: problem?.severity ?? (enabled === false ? 'muted' : undefined),
        traits: traits(instance),
        checked: switchedOn !== false,
        expansion: row.children.length > 0 ? 'collapsed' : undefined,
        at: locate(row.overrides.findLast(({ file }) => file.path)?.pairs[0]?.value ?? row.get('id') ?? row.head),
      },
    ];
  });
}
