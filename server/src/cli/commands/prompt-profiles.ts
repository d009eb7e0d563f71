import { readFileSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { canonical } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import { SCOPES, type Kind } from '../../model/companions/prompt-profiles';
import { isWorkspaceId } from '../../model/prompt-profiles/workspaces';
import { SourceFile } from '../../yaml/source-file';
import { change } from '../change';
import { define } from '../define';
import { listEntries, listSessions, showEntry } from '../prompt-profile-output';
import { open, UsageError } from '../session';

interface TextFlags {
  readonly title?: string;
  readonly body?: string;
  readonly bodyFile?: string;
}

interface RowFlags {
  readonly order?: number;
  readonly scope?: string;
  readonly index?: number;
  readonly below?: string;
  readonly first?: boolean;
}

type JsonFlag = { json?: boolean };

export function addPromptProfileCommands(program: Command): void {
  addEntryCommands(
    define(
      program,
      'prompt-section',
      t('Manage the reusable prompt sections of @knopki/dsh-prompt-profiles.'),
      'prompt-section new tone --title Tone --body "Be brief."',
      'prompt-section rename tone voice',
    ),
    'section',
  );
  const profiles = define(
    program,
    'prompt-profile',
    t('Manage the profiles that order prompt sections, and who gets which.'),
    'prompt-profile new review --title Review',
    'prompt-profile add review tone --scope main-only',
    'prompt-profile default review',
  );
  addEntryCommands(profiles, 'profile');
  addRowCommands(profiles);
  addChoiceCommands(profiles);
}

function addEntryCommands(parent: Command, kind: Kind): void {
  const [name, text] = kind === 'section' ? ['tone', '--body "Be brief."'] : ['review', '--title Review'];
  const sub = (usage: string, description: string, example = name): Command =>
    define(parent, usage, description, `${parent.name()} ${usage.split(' ')[0]} ${example}`);
  const withText = (command: Command): Command => {
    command.option('--title <text>', t('the title'));
    if (kind === 'profile') return command;
    return command
      .option('--body <text>', t('the text for the model'))
      .addOption(new Option('--body-file <file>', t('a file that holds that text')).conflicts('body'));
  };
  sub('list [search]', t('List them, or those whose id or title has this text.'))
    .option('--json', t('print JSON'))
    .action(async (search: string | undefined, { json }: JsonFlag, command: Command) =>
      listEntries(await open(command), kind, search, json),
    );
  sub('show <id>', t('Show one.'))
    .option('--json', t('print JSON'))
    .action(async (id: string, { json }: JsonFlag, command: Command) => showEntry(await open(command), kind, id, json));
  withText(sub('new [id]', t('Create one. Without an id, it gets a random one.'), `${name} ${text}`)).action(
    (id: string | undefined, flags: TextFlags, command: Command) =>
      change(command, { name: 'createPromptEntry', args: { kind, id, ...textOf(flags) } }),
  );
  withText(sub('set <id>', t('Change its text.'), `${name} ${text}`)).action(
    (id: string, flags: TextFlags, command: Command) => {
      if (Object.keys(flags).length === 0) throw new UsageError(t('Name something to change.'));
      return change(command, { name: 'editPromptEntry', args: { kind, id, ...textOf(flags) } });
    },
  );
  sub('copy <id> [to]', t('Duplicate it.'), `${name} ${name}-2`).action(
    (id: string, to: string | undefined, _flags, command: Command) =>
      change(command, { name: 'duplicatePromptEntry', args: { kind, id, to } }),
  );
  sub('rename <id> <to>', t('Change its id, and all that names it.'), `${name} ${name}-2`).action(
    (id: string, to: string, _flags, command: Command) =>
      change(command, { name: 'renamePromptEntry', args: { kind, id, to } }),
  );
  for (const on of [true, false]) {
    sub(on ? 'on <id>' : 'off <id>', on ? t('Turn it on.') : t('Turn it off.')).action(
      (id: string, _flags, command: Command) => change(command, { name: 'switchPromptEntry', args: { kind, id, on } }),
    );
  }
  sub('remove <id>', t("Delete it, or turn it off if it is a bundle's.")).action(
    (id: string, _flags, command: Command) => change(command, { name: 'removePromptEntry', args: { kind, id } }),
  );
}

function addRowCommands(parent: Command): void {
  const sub = (name: string, description: string, flags = ''): Command =>
    define(parent, `${name} <profile> <section>`, description, `prompt-profile ${name} review tone ${flags}`.trim());
  const withSettings = (command: Command): Command =>
    command
      .option('--order <number>', t('its place among the built-in sections'), numeric)
      .addOption(new Option('--scope <scope>', t('which agents get it')).choices(Object.keys(SCOPES)));
  const withIndex = (command: Command): Command =>
    command.option('--index <number>', t('which one, counted from 0, where the profile has it twice'), numeric);

  withSettings(sub('add', t('Add a section to a profile.'), '--scope main-only')).action(
    (profile: string, section: string, flags: RowFlags, command: Command) =>
      change(command, { name: 'addPromptReference', args: { profile, section, ...flags } }),
  );
  withIndex(withSettings(sub('place', t('Move a section in a profile, or change its scope.'), '--order 50')))
    .addOption(new Option('--below <name>', t('put it under this section or anchor')).conflicts(['order', 'first']))
    .addOption(new Option('--first', t('put it above all others')).conflicts('order'))
    .action((profile: string, section: string, { first, below, ...flags }: RowFlags, command: Command) => {
      if (!first && below === undefined && flags.order === undefined && !flags.scope)
        throw new UsageError(t('Name something to change.'));
      const args = { profile, section, ...flags, below: first ? null : below };
      return change(command, { name: 'changePromptReference', args });
    });
  withIndex(sub('drop', t('Take a section out of a profile.'))).action(
    (profile: string, section: string, { index }: RowFlags, command: Command) =>
      change(command, { name: 'removePromptReference', args: { profile, section, index } }),
  );
}

function addChoiceCommands(parent: Command): void {
  const NONE = '--none';
  const chosen = (id: string | undefined, flags: { none?: boolean; default?: boolean }): string | null => {
    if ([id !== undefined, flags.none, flags.default].filter(Boolean).length !== 1)
      throw new UsageError(t('Name one profile, or give one option in its place.'));
    return flags.default ? null : (id ?? '');
  };
  define(
    parent,
    'default [id]',
    t('Set the profile for workspaces that have no choice of their own.'),
    'prompt-profile default review',
    'prompt-profile default --none',
  )
    .option(NONE, t('no profile'))
    .action((id: string | undefined, flags: object, command: Command) =>
      change(command, { name: 'setDefaultPromptProfile', args: { id: chosen(id, flags) ?? '' } }),
    );
  define(
    parent,
    'choose <workspace> [id]',
    t('Set the profile for a workspace, named by its folder or its id.'),
    'prompt-profile choose . review',
    'prompt-profile choose . --default',
  )
    .option(NONE, t('no profile'))
    .option('--default', t('follow the default again'))
    .action((place: string, id: string | undefined, flags: object, command: Command) => {
      const workspace = isWorkspaceId(place) ? place : canonical(place);
      return change(command, { name: 'choosePromptProfile', args: { workspace, id: chosen(id, flags) } });
    });
  define(
    parent,
    'sessions [id]',
    t("List the sealed sessions, or show how one differs from today's sections."),
    'prompt-profile sessions',
  )
    .option('--json', t('print JSON'))
    .action(async (id: string | undefined, { json }: JsonFlag, command: Command) =>
      listSessions(await open(command), id, json),
    );
}

function numeric(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError(t('It must be a number.'));
  return Number(text);
}

function textOf({ title, body, bodyFile }: TextFlags): { title?: string; body?: string } {
  if (bodyFile === undefined) return { title, body };
  let file: SourceFile;
  try {
    file = SourceFile.decode(bodyFile, readFileSync(bodyFile));
  } catch (error) {
    throw new Refusal(t('Cannot read {0}: {1}', bodyFile, messageOf(error)));
  }
  if (file.reading.lossy || file.text.includes('\0')) throw new Refusal(t('{0} is not UTF-8 text.', bodyFile));
  return { title, body: file.text.replaceAll('\r\n', '\n') };
}
