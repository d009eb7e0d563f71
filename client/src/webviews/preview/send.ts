import type { FileLocation } from '../../../../server/src/protocol/messages';
import { post } from '../post';
import type { Action } from './messages';

export const send = (action: Action): void => post(action);

/** A click handler that goes to a line, unless the click was for a control inside or ended a selection. */
export const goingTo =
  (at: FileLocation | undefined) =>
  ({ target }: MouseEvent): void => {
    if (at && getSelection()?.isCollapsed && !(target as Element).closest('button, summary'))
      send({ kind: 'reveal', at });
  };
