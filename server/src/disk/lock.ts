import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { uptime } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { errorCode, readKind } from './read-file';

const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 200;
/** A virus scanner can hold a lock's file for a moment, and one that stays would keep DSH from saving. */
const RELEASE_RETRIES = 10;
/** A lock is filled as soon as it is created, so one that stays empty has lost its holder. */
const ABANDONED_AFTER_MS = 5000;
/** A network disk dates files by its own clock. */
const CLOCK_SKEW_MS = 60_000;

/** Takes a lock as DSH does: a file created exclusively, holding our pid. Returns the way to release it. */
export async function acquireLock(path: string, patienceMs: number): Promise<() => void> {
  const deadline = Date.now() + patienceMs;
  for (let wait = FIRST_WAIT_MS; !tryCreate(path); wait = Math.min(wait * 2, LONGEST_WAIT_MS)) {
    if (clearIfAbandoned(path)) continue;
    if (Date.now() >= deadline) {
      throw new Refusal(
        t('Another program holds the lock {0}. Nothing was changed. Try again, or delete it if none is running.', path),
      );
    }
    await delay(wait);
  }
  return () => release(path);
}

/** Locks that this process failed to remove. They name a living holder, so nobody else would take them over. */
const leftBehind = new Set<string>();

/** Never throws: a change that landed must not look as if it failed. */
function release(path: string, retries = RELEASE_RETRIES): void {
  try {
    fs.rmSync(path, { force: true });
    leftBehind.delete(path);
  } catch {
    leftBehind.add(path);
    if (retries > 0) setTimeout(() => leftBehind.has(path) && release(path, retries - 1), LONGEST_WAIT_MS);
  }
}

function tryCreate(path: string): boolean {
  if (leftBehind.has(path)) release(path);
  let descriptor: number;
  try {
    descriptor = fs.openSync(path, 'wx', 0o600);
  } catch (error) {
    // Windows may say EPERM of a lock that another process holds.
    if (errorCode(error) === 'EEXIST' || (errorCode(error) === 'EPERM' && fs.existsSync(path))) return false;
    throw error;
  }
  try {
    fs.writeFileSync(descriptor, `${process.pid}\n`);
    return true;
  } catch (error) {
    release(path);
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** What a lock holds, if its holder is dead. */
function deadHolder(path: string): string | undefined {
  let content: string | undefined;
  try {
    // Reading a named pipe would wait for ever.
    if (readKind(path) !== 'file') return undefined;
    content = fs.readFileSync(path, 'utf8');
    const ageMs = Date.now() - fs.statSync(path).mtimeMs;
    // After a power cut, the lock may hold anything, and its pid may be another program's.
    if (ageMs > uptime() * 1000 + CLOCK_SKEW_MS) return content;
    if (content === '') return ageMs > ABANDONED_AFTER_MS ? content : undefined;
    // In a container, every run may get the same pid.
    if (Number(content) === process.pid) return ageMs > process.uptime() * 1000 ? content : undefined;
    if (/^[1-9]\d*\n?$/.test(content)) process.kill(Number(content), 0);
    return undefined;
  } catch (error) {
    return errorCode(error) === 'ESRCH' ? content : undefined;
  }
}

export const isAbandoned = (path: string): boolean => deadHolder(path) !== undefined;

/** DSH's own protocol: whoever creates the claim file removes the lock, so that two cannot both take it over. */
export function clearIfAbandoned(path: string): boolean {
  const content = deadHolder(path);
  if (content === undefined) return false;
  const claim = `${path}.takeover-${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
  if (!tryCreate(claim)) return clearIfAbandoned(claim);
  try {
    if (deadHolder(path) === content) fs.rmSync(path, { force: true });
    return true;
  } finally {
    release(claim);
  }
}
