import { t } from '@vscode/l10n';
import { Option, type Command } from 'commander';
import { unknownName } from '../../base/refusal';
import type { Variables } from '../../features/preview/types';
import { AUDIENCES, type Audience } from '../../model/companions/prompt-profiles';
import { withExact } from '../../protocol/preview';
import { askDsh, printRemarks, remarkLine, timeoutOption } from '../ask-dsh';
import { assignment, define } from '../define';
import { printJson, warn } from '../output';
import { previewAsJson, printPreview } from '../preview-output';
import { printOmissions } from '../prompt-profile-output';
import { open, presetKey, UsageError } from '../session';

interface Flags {
  readonly json?: boolean;
  readonly exact?: boolean;
  readonly var?: Variables;
  readonly timeout?: number;
  readonly promptProfile?: string;
  readonly as?: Audience;
}

export function addPreview(program: Command): void {
  define(
    program,
    'preview <id>',
    t('Show the prompt, tools and skills that the model will get.'),
    'preview mine',
    'preview mine --json --var model=deepseek-v4-pro',
    'preview mine --exact',
    'preview mine --prompt-profile review --as subagent',
  )
    .option('--json', t('print JSON'))
    .addOption(new Option('--exact', t("ask the installed DSH; this runs the preset's code")).conflicts('var'))
    .option('--var <name=value>', t('a sample value for a prompt variable; repeatable'), sampleValue)
    .addOption(new Option('--prompt-profile <id>', t('add the sections of this prompt profile')).conflicts('exact'))
    .addOption(new Option('--as <agent>', t('who gets the prompt profile; else main')).choices(AUDIENCES))
    .addOption(timeoutOption())
    .action(runPreview);
}

function sampleValue(text: string, earlier: Variables = {}): Variables {
  const [name] = Object.keys(assignment(text)) as [string];
  return { ...earlier, [name]: text.slice(name.length + 1) };
}

async function runPreview(id: string, flags: Flags, command: Command): Promise<void> {
  if (flags.as && flags.promptProfile === undefined) throw new UsageError(t('--as needs --prompt-profile.'));
  const [workspace, { preview }] = await Promise.all([open(command), import('../../features/preview/preview')]);
  const home = workspace.home();
  const preset = home.require(presetKey(id));
  let result = preview(home, preset, { variables: flags.var });
  const stranger = Object.keys(flags.var ?? {}).find((name) => !Object.hasOwn(result.variables, name));
  if (stranger) throw unknownName(t('There is no variable "{0}".', stranger), stranger, Object.keys(result.variables));
  if (flags.promptProfile !== undefined) {
    const { withPromptProfile } = await import('../../features/prompt-profiles/preview');
    const withProfile = withPromptProfile(result, preset, flags.promptProfile, flags.as ?? 'main');
    printOmissions(withProfile, !!flags.json);
    result = withProfile;
  }
  if (flags.exact) {
    if (home.setup.platform !== process.platform || (home.setup.installation && !home.host.isExact))
      throw new UsageError(t('--exact shows the installed release on this platform, and no other.'));
    const verdict = await askDsh(workspace, id, flags.timeout);
    printRemarks(verdict, warn);
    if (!verdict.exact) return void (process.exitCode = 1);
    result = withExact(result, verdict.exact);
  }
  for (const { message, at } of result.errors) warn(remarkLine({ severity: 'error', message, at }));
  if (result.errors.length > 0) process.exitCode = 1;
  if (flags.json) printJson(previewAsJson(result, !!flags.exact));
  else printPreview(result);
}
