import { setImmediate } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { Option, type Command } from 'commander';
import { unique } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { unknownName } from '../../base/refusal';
import { storedPath } from '../../disk/spelling';
import { createScopeFilter } from '../../features/preset-scope';
import { filesUnder, homeFiles } from '../../model/home/authored-files';
import { roleOf } from '../../model/home/file-roles';
import type { Home } from '../../model/home/home';
import { DeclaredPreset } from '../../model/home/preset';
import type { Finding } from '../../rules/rule';
import type { Workspace } from '../../workspace/workspace';
import { change } from '../change';
import { define } from '../define';
import { FORMATS, type Format } from '../formats';
import { warn } from '../output';
import { open, presetKey, UsageError } from '../session';

export function addCheck(program: Command): void {
  define(
    program,
    'check [paths-or-ids...]',
    t('Say what DSH will do with presets, patches, settings and skills. With no path or id, the whole home.'),
    'check',
    'check mine',
    'check . --format github',
    'check --target 0.4',
    'check --fix',
  )
    .addOption(
      new Option('--format <format>', t('how to print the problems')).choices(Object.keys(FORMATS)).default('text'),
    )
    .option('--fix', t('apply every fix that is the one right answer'))
    .action(async (given: string[], { format, fix }: { format: Format; fix?: boolean }, command: Command) => {
      const workspace = await open(command);
      const { directory } = workspace.home().setup;
      if (given.length === 0 && command.optsWithGlobals().home && !workspace.files.kind(directory))
        throw new UsageError(t('There is no file {0}.', directory));
      const targets = given.flatMap((argument) => resolveArgument(workspace.home(), argument));
      const paths = targets.map(({ path }) => path);
      if (fix) {
        const args = {
          paths: filesIn(workspace.home(), paths),
          presets: listScopes(targets),
          ignoredRules: workspace.options.ignoredRules,
        };
        await change(command, { name: 'fixAll', args }, workspace, warn);
        if (command.optsWithGlobals().dryRun && format !== 'text') return;
      }
      const files = filesIn(
        workspace.home(),
        fix ? paths.filter((path) => workspace.files.kind(path)) : paths,
        paths.length === 0,
      );
      const findings = (await findingsIn(workspace, files)).filter(
        createScopeFilter(workspace.home(), listScopes(targets)),
      );
      FORMATS[format](findings, files.length, workspace.status);
      if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
    });
}

async function findingsIn(workspace: Workspace, files: readonly string[]): Promise<Finding[]> {
  const findings: (readonly Finding[])[] = [];
  for (const path of files) {
    findings.push(workspace.findings(path));
    // Ctrl+C is heard only between turns of the event loop.
    await setImmediate();
  }
  return findings.flat();
}

/** A path to check. With `presetId`, only that preset's part of the file. */
interface Target {
  readonly path: string;
  readonly presetId?: string;
}

/** The presets to which the check of their patch is limited: those whose patch was not named too. */
function listScopes(targets: readonly Target[]): string[] {
  const isNamedWhole = (path: string): boolean =>
    targets.some((other) => !other.presetId && isWithin(other.path, path));
  return targets.flatMap(({ path, presetId }) => (presetId && !isNamedWhole(path) ? presetId : []));
}

/** A file or directory of that name takes precedence over a preset with that id. */
function resolveArgument(home: Home, argument: string): Target[] {
  const path = storedPath(argument);
  if (home.files.kind(path)) return [{ path }];
  if (presetKey(argument) !== argument || argument === path) throw new UsageError(t('There is no file {0}.', path));
  const preset = home.find(argument);
  if (preset) {
    const presetId = preset instanceof DeclaredPreset ? preset.id : undefined;
    return [{ path: preset.file.path, presetId }, { path: preset.directory }].filter((target) =>
      home.files.kind(target.path),
    );
  }
  const ids = [...home.presets(), ...home.strandedPresets].map(({ id }) => id);
  throw new UsageError(unknownName(t('There is no file or preset "{0}".', argument), argument, unique(ids)).message);
}

function filesIn(home: Home, paths: readonly string[], isWholeHome = paths.length === 0): string[] {
  return isWholeHome ? homeFiles(home) : unique(paths.flatMap((path) => filesAt(home, path)));
}

function filesAt(home: Home, path: string): string[] {
  if (home.files.kind(path) === 'directory') {
    const files = filesUnder(home, path);
    // The home's list has a stand-in for the rows that an empty preset folder lacks.
    return files.length > 0 ? files : homeFiles(home).filter((file) => isWithin(path, file));
  }
  if (roleOf(home, path)) return [path];
  throw new UsageError(t('{0} is not a file that DSH reads. To check it as a patch, pass it with --patch.', path));
}
