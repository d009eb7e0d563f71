import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { messageOf } from '../base/refusal';
import { sentences } from '../base/sentences';
import { storedPath } from '../disk/spelling';
import type { Platform } from '../model/code/script-scope';
import { COMPOSITION_FILE } from '../model/home/preset';
import { describeApproximation } from '../protocol/notices';
import { Workspace } from '../workspace/workspace';
import { colors, safe, warn, withProgress } from './output';

export interface GlobalFlags {
  readonly home?: string;
  readonly dsh?: string;
  readonly profile?: string;
  readonly patch?: string[];
  readonly target?: string;
  readonly platform?: Platform;
  readonly dryRun?: boolean;
  readonly answer?: string[];
  readonly ignore?: string[];
}

/** Exits with status 2. */
export class UsageError extends Error {}

/** A preset's id, or the path of its folder or file, as in a preset's own repository. */
export function presetKey(argument: string): string {
  if (!/[\\/]|^\.\.?$/.test(argument) && argument !== COMPOSITION_FILE) return argument;
  return storedPath(basename(argument) === COMPOSITION_FILE ? dirname(argument) : argument);
}

export function workspaceFor(command: Command): Workspace {
  const { home, dsh, profile, patch, target, platform, ignore } = command.optsWithGlobals<GlobalFlags>();
  return new Workspace(
    {
      home,
      installation: dsh,
      profile,
      patches: patch,
      target,
      platform,
      ignoredRules: ignore,
      project: process.cwd(),
    },
    join(__dirname, 'probe.js'),
  );
}

/** A workspace that knows its installation. Unlike the editor, the command line waits for that, once. */
export async function open(command: Command): Promise<Workspace> {
  const workspace = workspaceFor(command);
  const [problem] = workspace.status.problems;
  if (problem) throw new UsageError(problem);
  const recovered = command.optsWithGlobals<GlobalFlags>().dryRun
    ? undefined
    : await workspace.recover().catch(messageOf);
  if (recovered) warn(safe(recovered));
  if (workspace.status.knowledge?.state === 'unlearned') await introspectInstallation(workspace);
  const approximation = describeApproximation(workspace.status);
  if (approximation) warn(colors.yellow(safe(approximation)));
  return workspace;
}

async function introspectInstallation(workspace: Workspace): Promise<void> {
  await withProgress(t('Learning the plugins of DSH'), workspace.learn());
  const { knowledge } = workspace.status;
  if (knowledge && 'notes' in knowledge && knowledge.notes.length > 0) {
    const notes = sentences(...knowledge.notes);
    warn(colors.dim(safe(knowledge.state === 'failed' ? t('Using the bundled catalog: {0}', notes) : notes)));
  }
}
