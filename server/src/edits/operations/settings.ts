import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import { requireRow } from '../../model/rows/row-keys';
import { get } from '../../yaml/nodes';
import { configureHostRow } from './host';
import type { Outcome, Session } from './operation';

/** Sets a flag of a host row, or with `item` adds that to a list or takes it out. The list's other items stay. */
export function switchSetting(
  session: Session,
  { row, setting, item, on }: { row: string; setting: string; item?: string; on: boolean },
): Outcome {
  const instance = requireRow(session.home.host.mount, row);
  const withItem = (): unknown[] => {
    const list = get(instance.row.get('config'), setting)?.value ?? instance.config[setting] ?? [];
    if (!Array.isArray(list)) throw new Refusal(t('"{0}" is not written out as a list. Edit it by hand.', setting));
    return on ? (list.includes(item) ? list : [...list, item]) : list.filter((other) => other !== item);
  };
  return configureHostRow(session, { row, values: { [setting]: item === undefined ? on : withItem() } });
}
