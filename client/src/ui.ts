import { t } from '@vscode/l10n';
import {
  CancellationError,
  Range,
  Uri,
  window,
  type InputBoxOptions,
  type QuickPickItem,
  type TextDocumentShowOptions,
} from 'vscode';
import type { FileLocation } from '../../server/src/protocol/messages';

/** Dismissing any prompt ends the command that it belongs to, quietly. */
export async function orCancel<T>(answer: Thenable<T | undefined>): Promise<T> {
  const value = await answer;
  if (value === undefined) throw new CancellationError();
  return value;
}

export type Choice<T> = QuickPickItem & { readonly value: T };

export async function pick<T>(title: string, choices: readonly Choice<T>[]): Promise<T> {
  if (choices.length === 0) throw new Error(t('{0}: there is nothing to choose from.', title));
  const options = { title, matchOnDescription: true, matchOnDetail: true };
  return (await orCancel(window.showQuickPick(choices, options))).value;
}

export function pickSeveral<T>(title: string, choices: readonly Choice<T>[]): Promise<T[]> {
  const options = { title, canPickMany: true, ignoreFocusOut: true } as const;
  return orCancel(window.showQuickPick(choices, options).then((chosen) => chosen?.map(({ value }) => value)));
}

export function input(title: string, options: InputBoxOptions = {}): Promise<string> {
  return orCancel(window.showInputBox({ title, ignoreFocusOut: true, ...options }));
}

export const notBlank = (text: string): string | undefined => (text.trim() ? undefined : t('Type a value.'));

/** Notifications turn `[text](command:…)` into a link, and users' text must stay text. */
export const plain = (message: string): string => message.replaceAll('](', ']\u200B(');

export function rangeOf({ range: { start, end } }: FileLocation): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export async function reveal(at: FileLocation, options?: TextDocumentShowOptions): Promise<void> {
  const { start } = rangeOf(at);
  await window.showTextDocument(Uri.file(at.path), { selection: new Range(start, start), ...options });
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (error instanceof CancellationError) return;
    void window.showErrorMessage(plain(error instanceof Error ? error.message : String(error)));
  }
}

/** Shows a notification without waiting for it, and runs the action that the user picks. */
export function offer(
  show: typeof window.showInformationMessage,
  message: string,
  actions: Readonly<Record<string, () => unknown>> = {},
): void {
  void show(plain(message), ...Object.keys(actions)).then((label) => reporting(() => label && actions[label]?.()));
}
