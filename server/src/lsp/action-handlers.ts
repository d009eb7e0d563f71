import {
  CodeActionKind,
  ErrorCodes,
  ResponseError,
  type ExecuteCommandParams,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { editDeclined, Refusal } from '../base/refusal';
import type { Abilities } from './abilities';
import { APPLY_EDIT, APPLY_FIX, FIX_ALL } from './action-names';
import type { Context } from './context';

export const actionCapabilities = (can: Abilities): ServerCapabilities => ({
  codeActionProvider: can.actionLiterals ? { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] } : true,
  executeCommandProvider: { commands: [APPLY_FIX, APPLY_EDIT] },
});

export function registerActionHandlers(context: Context, afterChange: () => void): void {
  const { connection, workspace } = context;
  connection.onCodeAction(
    context.at(async (document, _offset, params) =>
      (await import('./code-actions')).codeActions(document, params, context),
    ),
  );

  connection.onExecuteCommand(
    context.serving(async ({ command, arguments: [subject, title] = [] }: ExecuteCommandParams) => {
      if (command === APPLY_EDIT) {
        if ((await connection.workspace.applyEdit({ edit: subject, label: title })).applied) return;
        throw editDeclined();
      }
      if (command !== APPLY_FIX) throw new ResponseError(ErrorCodes.InvalidParams, `Unknown command ${command}.`);
      const result = await workspace.perform({
        operation: { name: 'applyFix', args: { path: String(subject), title: String(title) } },
      });
      if (result.status === 'refused') throw new Refusal(result.message);
      afterChange();
    }),
  );
}
