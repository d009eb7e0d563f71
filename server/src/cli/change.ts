import { createInterface } from 'node:readline/promises';
import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { sentences } from '../base/sentences';
import type { Question } from '../edits/operations/operation';
import { describeEffect } from '../protocol/effect';
import type { Request, Result } from '../workspace/perform';
import type { Workspace } from '../workspace/workspace';
import { colors, print, printDiff, safe, warn } from './output';
import { open, type GlobalFlags } from './session';

/** These write for another release or machine, or report on the files themselves. */
const SELF_REPORTING = new Set<Request['operation']['name']>(['migrate', 'exportArchive', 'exportBundle', 'fixAll']);

/** These are run again and again, in case there is something to do. */
const isQuiet = ({ name, args }: Request['operation']): boolean =>
  name === 'fixAll' || (name === 'materialize' && !args.remove);

/** Runs an operation to its end, asking what it needs to know, and sets the exit status. */
export async function change(
  command: Command,
  operation: Request['operation'],
  workspace?: Workspace,
  say: (line: string) => void = print,
): Promise<void> {
  workspace ??= await open(command);
  const { dryRun, answer: given = [] } = command.optsWithGlobals<GlobalFlags>();
  const answers: Record<string, string> = {};
  for (;;) {
    const result = await workspace.perform({ operation, answers, dryRun, checks: !SELF_REPORTING.has(operation.name) });
    const answer = result.status === 'question' ? await answerTo(result.question, given) : undefined;
    if (result.status !== 'question' || answer === undefined) return report(result, say, isQuiet(operation));
    answers[result.question.id] = answer;
  }
}

async function answerTo(
  { message, choices, isNotice }: Question,
  given: readonly string[],
): Promise<string | undefined> {
  warn(safe(message));
  const preset = choices.find(({ answer }) => given.includes(answer))?.answer;
  if (preset) return preset;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    if (isNotice) return choices[0]?.answer;
    for (const { answer, label } of choices) warn(`  --answer ${answer}  ${colors.dim(label)}`);
    return undefined;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await terminal
    .question(`${choices.map(({ label }, index) => `[${index + 1}] ${label}`).join('  ')}  [Enter] ${t('Cancel')}: `)
    .catch(() => '');
  terminal.close();
  return choices[Number(reply) - 1]?.answer;
}

async function report(result: Result, say: (line: string) => void, quietly: boolean): Promise<void> {
  if (result.status === 'question') warn(t('Nothing was changed.'));
  else if (result.diffs?.length) {
    const { unifiedDiff } = await import('../features/diff');
    for (const diff of result.diffs) printDiff(unifiedDiff(diff));
  }
  if (result.status === 'refused') warn(colors.red(safe(result.message)));
  if (result.status === 'refused' || result.status === 'question') return void (process.exitCode = 1);

  const { status, title, effect, notes = [], undecided = [], newProblems = [] } = result;
  if (status === 'done') say(sentences(t('{0}.', safe(title)), effect && colors.dim(describeEffect(effect))));
  if (status !== 'unchanged') for (const note of notes) say(safe(note));
  else if (!quietly) say(undecided.length > 0 ? t('Nothing was changed.') : t('Nothing needed changing.'));
  for (const problem of newProblems) warn(colors.yellow(safe(problem)));
  if (undecided.length === 0) return;
  say(colors.yellow(t('Left for you to decide:')));
  for (const item of undecided) say(`  - ${safe(item)}`);
  process.exitCode = 1;
}
