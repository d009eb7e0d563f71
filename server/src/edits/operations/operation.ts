import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import type { Home } from '../../model/home/home';
import { COMPOSITION_FILE } from '../../model/home/preset';
import type { Span } from '../../yaml/nodes';
import type { Draft } from '../draft';
import type { Effect } from '../plan';

/** Something that the user must decide before a change is made. */
export interface Question {
  readonly id: string;
  readonly message: string;
  /** The first is the usual answer. */
  readonly choices: readonly { readonly answer: string; readonly label: string }[];
  /** With nobody to ask, the first choice is taken and the message is printed. Otherwise the change is refused. */
  readonly isNotice?: boolean;
}

/** Thrown by `ask`. The operation is run again once there is an answer. */
export class Unanswered extends Error {
  constructor(readonly question: Question) {
    super(question.message);
  }
}

export interface Session {
  readonly home: Home;
  readonly draft: Draft;
  ask(question: Question): string;
}

export interface Outcome {
  /** In the past tense. */
  readonly title: string;
  readonly effect?: Effect;
  readonly notes?: readonly string[];
  /** What a person must still decide. */
  readonly undecided?: readonly string[];
  /** What is worth showing afterwards. */
  readonly reveal?: Place;
}

export interface Place {
  readonly path: string;
  /** From 0. */
  readonly line?: number;
}

export const placeOf = ({ file, start }: Span): Place => ({ path: file.path, line: file.positionAt(start).line });

/** Where a preset that the draft has added begins. */
export function placeOfNew({ home }: Draft, id: string): Place {
  if (!home.setup.release.declaresPresets) return { path: join(home.userRoot, id, COMPOSITION_FILE) };
  const declared = home.declaredIn(home.host).find((preset) => preset.id === id);
  return declared ? placeOf(declared.declaration.row.node) : { path: home.host.patchPath };
}

export function confirm({ ask }: Session, id: string, message: string, label: string): void {
  ask({ id, message, choices: [{ answer: 'yes', label }], isNotice: true });
}

/** Refuses a name that is no valid id, and so one that could leave its folder. */
export function checkName(name: string, pattern: RegExp): void {
  const isReserved = /^(con|prn|aux|nul|com\d|lpt\d)$/.test(name);
  if (!pattern.test(name) || name.length > 100 || isReserved) {
    throw new Refusal(
      t('"{0}" cannot be used: a name is lower-case letters and digits, with hyphens between words.', name),
    );
  }
}
