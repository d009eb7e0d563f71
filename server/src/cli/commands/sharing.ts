import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { storedPath } from '../../disk/spelling';
import { describeUnknownTarget, resolveTarget } from '../../release/versions';
import { change } from '../change';
import { define } from '../define';
import { open, presetKey, UsageError } from '../session';

export function addSharing(program: Command): void {
  define(
    program,
    'migrate [id]',
    t('Rewrite a preset for a later release, keeping its comments.'),
    'migrate mine --to 0.4.0 --dry-run',
    'migrate ./my-preset --to 0.1.5',
    'migrate --all --to 0.4',
  )
    .requiredOption('--to <version>', t('the release to write for'))
    .option('--from <version>', t('the release that it was written for'))
    .option('--all', t("every preset of yours, and the profile's patches"))
    .action(
      async (
        preset: string | undefined,
        { to, from, all }: { to: string; from?: string; all?: boolean },
        command: Command,
      ) => {
        if ((preset === undefined) !== !!all) throw new UsageError(t('Name a preset, or pass --all.'));
        const workspace = await open(command);
        const installed = workspace.status.installation?.version;
        const unknown = [to, from].find((text) => text !== undefined && !resolveTarget(text, installed));
        if (unknown !== undefined) throw new UsageError(describeUnknownTarget(unknown));
        return change(command, { name: 'migrate', args: { preset: preset && presetKey(preset), to, from } }, workspace);
      },
    );

  define(
    program,
    'export <id> <file>',
    t('Write a preset as a .dshpreset archive, or as a bundle that DSH can install.'),
    'export mine mine.dshpreset',
    'export mine dsh-preset-mine --bundle',
  )
    .option('--bundle', t('write a package folder instead of an archive'))
    .action((preset: string, file: string, { bundle }: { bundle?: boolean }, command: Command) =>
      change(
        command,
        bundle
          ? { name: 'exportBundle', args: { preset: presetKey(preset), folder: storedPath(file) } }
          : { name: 'exportArchive', args: { preset: presetKey(preset), file: storedPath(file) } },
      ),
    );

  define(
    program,
    'import <file>',
    t('Add the preset in a .dshpreset archive. None of its code runs.'),
    'import mine.dshpreset',
    'import mine.dshpreset --id theirs',
  )
    .option('--id <id>', t('the id to give it'))
    .action((file: string, { id }: { id?: string }, command: Command) =>
      change(command, { name: 'importArchive', args: { file: storedPath(file), id } }),
    );
}
