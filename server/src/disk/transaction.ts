import fs from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { isWithin, upwardFrom } from '../base/paths';
import { Refusal } from '../base/refusal';
import { bytesOf, UNREAD, type Content, type FileChange, type Move, type Plan } from '../edits/plan';
import { errorCode } from './read-file';
import { moveFile, replaceFile, temporaryFor } from './replace-file';
import { entryAt, writeTarget } from './write-target';

/** What stands at a path: a file's bytes in base64, a symbolic link, or nothing. */
export type State = { readonly data: string; readonly mode: number } | { readonly link: string } | null;

export interface Step {
  readonly path: string;
  readonly before: State;
  readonly after: State;
}

interface Folder {
  readonly path: string;
  readonly mode: number;
}

/** A plan in terms of the disk, with links resolved. It holds both sides, so anyone who reads it can undo it. */
export interface Transaction {
  readonly title: string;
  readonly steps: readonly Step[];
  /** Credentials files, which are renamed so that their contents are never read. */
  readonly moves: readonly Move[];
  /** Outermost first. */
  readonly foldersMade: readonly Folder[];
  readonly foldersRemoved: readonly Folder[];
}

/** A file is not as it was when the plan was made. */
export class Conflict extends Refusal {
  constructor(readonly path: string) {
    super(t('{0} was changed by something else meanwhile. Nothing was written.', path));
  }
}

/** Nothing can be at a path that is too long for the disk, so such a path must not hold up a rollback. */
function statsOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

const permissionsOf = ({ mode }: fs.Stats): number => mode & 0o777;
const encode = (content: Content): string => Buffer.from(bytesOf(content)).toString('base64');

function holds(path: string, state: State): boolean {
  const stats = statsOf(path);
  if (!stats || !state) return !stats && !state;
  if ('link' in state) return stats.isSymbolicLink() && fs.readlinkSync(path) === state.link;
  return stats.isFile() && fs.readFileSync(path, 'base64') === state.data;
}

/** `aside` names a new place for a deleted credentials file to wait in, in case of an undo. */
export function transactionFor(plan: Plan, home: string, aside: () => string): Transaction {
  // A link may spell a place either way.
  const moved = plan.moved.flatMap((move) => [{ from: entryAt(move.from), to: entryAt(move.to) }, move]);
  const steps: Step[] = [];
  const moves: Move[] = [];
  for (const change of plan.changes) {
    if (change.after === UNREAD) continue;
    const path = entryAt(change.path);
    if (change.before !== UNREAD) steps.push(stepFor(change));
    else if (statsOf(path)?.isSymbolicLink()) steps.push(...linkSteps(path, moved));
    else moves.push({ from: path, to: destinationOf(path, moved) ?? aside() });
  }
  const foldersRemoved = plan.emptied.map(entryAt).flatMap(foldersIn);
  const needed = new Set([
    ...[...steps.map(({ path }) => path), ...moves.map(({ to }) => to)].map((path) => dirname(path)),
    ...foldersRemoved.flatMap(({ path }) => destinationOf(path, moved) ?? []),
  ]);
  const missing = [...needed].flatMap((folder) =>
    [...upwardFrom(folder)].filter((path) => !statsOf(path)).toReversed(),
  );
  // As DSH does, since a preset may hold secrets.
  const realHome = writeTarget(home);
  const foldersMade = [...new Set(missing)].map((path) => ({ path, mode: isWithin(realHome, path) ? 0o700 : 0o777 }));
  return { title: plan.title, steps, moves, foldersMade, foldersRemoved };
}

function destinationOf(path: string, moved: readonly Move[]): string | undefined {
  const move = moved.find(({ from }) => isWithin(from, path));
  return move && join(move.to, relative(move.from, path));
}

/** Takes a link away. One that moves is made anew, to lead to the same thing wherever that now is. */
function linkSteps(path: string, moved: readonly Move[]): Step[] {
  const link = fs.readlinkSync(path);
  const removal = { path, before: { link }, after: null };
  const to = destinationOf(path, moved);
  if (!to) return [removal];
  const led = resolve(dirname(path), link);
  const target = destinationOf(led, moved) ?? led;
  const after = { link: isAbsolute(link) ? target : relative(dirname(to), target) || '.' };
  return [{ path: to, before: null, after }, removal];
}

/** An edit goes through a link to its target. */
function stepFor({ path, before, after, mode = defaultMode(path) }: FileChange): Step {
  const target = writeTarget(path);
  const stats = statsOf(target);
  const stateOf = (content: Content | undefined): State =>
    content ? { data: encode(content), mode: stats ? permissionsOf(stats) : mode } : null;
  return { path: target, before: stateOf(before), after: stateOf(after) };
}

/** DSH keeps settings and patches private, since they may hold secrets. */
const defaultMode = (path: string): number => (/(settings\.yaml|cordis\.patch\.yml)$/.test(path) ? 0o600 : 0o644);

function foldersIn(path: string): Folder[] {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return [];
  return [{ path, mode: permissionsOf(stats) }, ...fs.readdirSync(path).flatMap((name) => foldersIn(join(path, name)))];
}

export function reversed({ title, steps, moves, foldersMade, foldersRemoved }: Transaction): Transaction {
  return {
    title,
    steps: steps.map(({ path, before, after }) => ({ path, before: after, after: before })).toReversed(),
    moves: moves.map(({ from, to }) => ({ from: to, to: from })),
    foldersMade: foldersRemoved,
    foldersRemoved: foldersMade,
  };
}

/** The end of a move that keeps it from being made. */
function obstacleTo({ from, to }: Move): string | undefined {
  if (!statsOf(from)) return from;
  return statsOf(to) && to;
}

/** The first file that is not as the transaction expects to find it. */
export function changedPath({ steps, moves }: Transaction): string | undefined {
  return steps.find(({ path, before }) => !holds(path, before))?.path ?? moves.map(obstacleTo).find(Boolean);
}

export function checkReady(transaction: Transaction): void {
  const changed = changedPath(transaction);
  if (changed) throw new Conflict(changed);
  for (const { path, before, after } of transaction.steps) {
    if (!before || !after) continue;
    // A rename would replace a read-only file without complaint, and root may write anything.
    if (!(fs.statSync(path).mode & 0o222)) throw new Refusal(t('{0} is read-only. Nothing was changed.', path));
    fs.accessSync(path, fs.constants.W_OK);
  }
}

/** Each file is compared once more just before it is replaced, since not every writer takes a lock. */
export function carryOut({ steps, moves, foldersMade, foldersRemoved }: Transaction): void {
  for (const { path, mode } of foldersMade) fs.mkdirSync(path, { recursive: true, mode });
  for (const { path, before, after } of steps) {
    const checkUnchanged = (): void => {
      if (!holds(path, before)) throw new Conflict(path);
    };
    if (after && 'data' in after) {
      replaceFile(path, Buffer.from(after.data, 'base64'), after.mode, checkUnchanged);
      continue;
    }
    checkUnchanged();
    if (after) fs.symlinkSync(after.link, path);
    else fs.unlinkSync(path);
  }
  for (const move of moves) {
    const obstacle = obstacleTo(move);
    if (obstacle) throw new Conflict(obstacle);
    moveFile(move.from, move.to);
  }
  for (const { path } of foldersRemoved.toReversed()) {
    if (statsOf(path)?.isDirectory() && fs.readdirSync(path).length === 0) fs.rmdirSync(path);
  }
}

/** Takes back the steps that were made. A file that someone else has changed since is left to them. */
export function rollBack(transaction: Transaction): void {
  const written = [...transaction.steps.map(({ path }) => path), ...transaction.moves.map(({ to }) => to)];
  for (const path of written.map(temporaryFor)) if (statsOf(path)) fs.rmSync(path, { force: true });
  const undoing = reversed(transaction);
  const steps = undoing.steps.filter(({ path, before }) => holds(path, before));
  carryOut({ ...undoing, steps, moves: undoing.moves.filter((move) => !obstacleTo(move)) });
}
