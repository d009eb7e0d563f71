import { setImmediate } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { isInPackage, isWithin } from '../base/paths';
import { editDeclined, messageOf, Refusal } from '../base/refusal';
import type { LiveFiles } from '../disk/live-files';
import { Conflict } from '../disk/transaction';
import { entryAt, writeTarget } from '../disk/write-target';
import { Writer } from '../disk/writer';
import { Draft } from '../edits/draft';
import { sha256 } from '../edits/marker';
import { ConfigNeeded } from '../edits/operations/add-row';
import { ShippedRefusal } from '../edits/operations/editable';
import { Unanswered, type Outcome, type Question, type Session } from '../edits/operations/operation';
import { bytesOf, type Content, type FileChange, type Plan } from '../edits/plan';
import { diffOf, type FileDiff } from '../features/diff';
import { OPERATIONS, type Operation } from '../features/operations';
import { WouldOverwrite } from '../features/ptc-cordis/materialize';
import type { Home } from '../model/home/home';
import type { Finding } from '../rules/rule';
import { SourceFile } from '../yaml/source-file';
import { changesOf, chooseUndoing, titled } from './undo';
import { watchProblems } from './watch-problems';

export interface Request {
  readonly operation: Operation | { readonly name: 'undo'; readonly args?: { readonly title: string } };
  /** By question id. */
  readonly answers?: Readonly<Record<string, string>>;
  /** Give the diff and change nothing. */
  readonly dryRun?: boolean;
  /** From a dry run: make the change only if it is still the one that was shown. */
  readonly fingerprint?: string;
  /** Say which errors and warnings the change brought, where no list of problems is in view. */
  readonly checks?: boolean;
}

export type Result =
  | (Outcome & {
      readonly status: 'done' | 'unchanged' | 'previewed';
      readonly diffs: readonly FileDiff[];
      readonly fingerprint?: string;
      readonly unsaved?: readonly string[];
      readonly newProblems?: readonly string[];
    })
  | { readonly status: 'question'; readonly question: Question }
  | {
      readonly status: 'refused';
      readonly message: string;
      /** What would have been lost. */
      readonly diffs?: readonly FileDiff[];
      /** The shipped preset that a copy could be made of. */
      readonly shipped?: string;
      readonly configNeeded?: ConfigNeeded['keys'];
    };

export interface Stage {
  readonly files: LiveFiles;
  home(): Home;
  findings(path: string): readonly Finding[];
  /** Changes text that has unsaved edits where it is, in the editor. */
  editInEditor?(changes: readonly FileChange[]): Promise<boolean>;
}

/** When another writer gets in first, the operation is planned again on what it left. */
const ATTEMPTS = 100;

export async function perform(stage: Stage, request: Request): Promise<Result> {
  const { directory } = stage.home().setup;
  const writer = new Writer(directory);
  const { operation, dryRun } = request;
  for (let attempt = 1; ; attempt++) {
    try {
      const interrupted = dryRun ? undefined : await writer.recover();
      if (interrupted) {
        // The user asked on seeing files that have just changed back.
        stage.files.refresh([directory]);
        throw new Refusal(t('A change was interrupted, and has been rolled back: {0}. Try again.', interrupted));
      }
      if (operation.name === 'undo') return await undo(stage, writer, request, operation.args?.title);
      return await run(stage, writer, operation, request);
    } catch (error) {
      if (!(error instanceof Conflict) || attempt === ATTEMPTS) return resultOf(error);
      stage.files.refresh([error.path, directory]);
    }
  }
}

function resultOf(error: unknown): Result {
  if (error instanceof Unanswered) return { status: 'question', question: error.question };
  if (error instanceof Error && 'syscall' in error) {
    const message = t('The change could not be written, and your files are as they were: {0}', messageOf(error));
    return { status: 'refused', message };
  }
  if (!(error instanceof Refusal)) throw error;
  return {
    status: 'refused',
    message: error.message,
    diffs: error instanceof WouldOverwrite ? error.changes.map(diffOf) : undefined,
    shipped: error instanceof ShippedRefusal ? error.preset : undefined,
    configNeeded: error instanceof ConfigNeeded ? error.keys : undefined,
  };
}

function askerFor({ answers = {} }: Request): Session['ask'] {
  return (question) => {
    const answer = answers[question.id];
    if (answer === undefined) throw new Unanswered(question);
    return answer;
  };
}

async function run(stage: Stage, writer: Writer, { name, args }: Operation, request: Request): Promise<Result> {
  const home = stage.home();
  const draft = new Draft(home);
  const operation = OPERATIONS[name] as (session: Session, args: unknown) => Outcome;
  const outcome = withTarget(home, operation({ home, draft, ask: askerFor(request) }, args));
  const plan = draft.plan(outcome.title);
  if (plan.changes.length === 0 && plan.emptied.every((folder) => draft.kind(folder)))
    return { ...outcome, status: 'unchanged', diffs: [] };
  checkOutsideInstallation(home, plan);
  if (request.dryRun)
    return { ...outcome, status: 'previewed', diffs: plan.changes.map(diffOf), fingerprint: fingerprintOf(plan) };
  if (request.fingerprint && request.fingerprint !== fingerprintOf(plan))
    throw new Refusal(t('The files have changed since you saw the diff. Nothing was written.'));
  const newProblems = request.checks ? watchProblems(plan, (path) => stage.findings(path)) : undefined;
  await hearSignals();
  const unsaved = await apply(stage, writer, plan);
  return { ...outcome, status: 'done', diffs: [], unsaved, newProblems: newProblems?.() };
}

/** A Ctrl+C that came during the planning must stop the writing. Between two turns, the event loop has polled for it. */
async function hearSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** A change that is written for another release promises nothing about the one that runs. */
function withTarget({ setup: { installation, release } }: Home, outcome: Outcome): Outcome {
  if (!outcome.effect || !installation || installation.version === release.version) return outcome;
  const note = t(
    'The result is for DSH {0}, and may not load in {1}, which is installed.',
    release.version,
    installation.version,
  );
  return { ...outcome, effect: undefined, notes: [note, ...(outcome.notes ?? [])] };
}

/** A link can lead from the user's folder into DSH's own, or into another installed package. */
function checkOutsideInstallation({ setup: { installation } }: Home, { changes }: Plan): void {
  for (const { path, before, after } of changes) {
    const target = after ? writeTarget(path) : entryAt(path);
    if ((installation && isWithin(installation.directory, target)) || (before && after && isInPackage(target)))
      throw new Refusal(t('{0} belongs to DSH or to another installed package, and is never changed.', target));
  }
}

function fingerprintOf({ changes }: Plan): string {
  const hashOf = (content: Content | undefined): string | undefined => content && sha256(bytesOf(content));
  return sha256(JSON.stringify(changes.map(({ path, before, after }) => [path, hashOf(before), hashOf(after)])));
}

const mustSaveFirst = (path: string): Refusal =>
  new Refusal(t('{0} has unsaved changes. Save or revert it first.', path));

/** Returns the files that were changed in the editor, and so still need saving. */
async function apply(stage: Stage, writer: Writer, plan: Plan): Promise<string[]> {
  const { files } = stage;
  const unsaved = plan.changes.filter(({ path }) => files.hasUnsavedText(path));
  for (const { path, before, after } of unsaved) {
    const isTextEdit = before instanceof SourceFile && after instanceof SourceFile;
    if (!isTextEdit || !stage.editInEditor) throw mustSaveFirst(path);
  }
  const editUnsaved = async (): Promise<void> => {
    if (unsaved.length === 0 || (await stage.editInEditor?.(unsaved))) return;
    throw editDeclined();
  };
  const changes = plan.changes.filter((change) => !unsaved.includes(change));
  try {
    if (changes.length > 0 || plan.emptied.length > 0) await writer.apply({ ...plan, changes }, editUnsaved);
    else await editUnsaved();
  } finally {
    const texts = changes.map(({ after }) => after).filter((after) => after instanceof SourceFile);
    files.refreshAfter(texts, [...changes.map(({ path }) => path), ...plan.emptied]);
  }
  return unsaved.map(({ path }) => path);
}

async function undo({ files, home }: Stage, writer: Writer, request: Request, wanted?: string): Promise<Result> {
  const undoing = chooseUndoing(wanted ? [titled(writer.undoings(), wanted)] : writer.undoings(), askerFor(request));
  const changes = changesOf(undoing);
  const paths = changes.map(({ path }) => path);
  const unsaved = files.unsavedPaths.find((path) => files.hasUnsavedText(path) && paths.includes(writeTarget(path)));
  if (unsaved) throw mustSaveFirst(unsaved);
  const title = t('Undid: {0}', undoing.title);
  if (request.dryRun) return { status: 'previewed', title, diffs: changes.map(diffOf) };
  await writer.undo(undoing);
  files.refresh([home().setup.directory, ...paths]);
  return { status: 'done', title, diffs: [] };
}
