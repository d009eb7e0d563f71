import { t } from '@vscode/l10n';
import {
  CodeActionKind,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type Range,
} from 'vscode-languageserver';
import { Draft } from '../edits/draft';
import { fixAll, planOf } from '../features/fix-all';
import type { Document } from '../features/language/document';
import { SEVERITIES, type Finding, type Fix } from '../rules/rule';
import { silencingFix } from '../rules/silencing';
import { APPLY_EDIT, APPLY_FIX, FIX_ALL } from './action-names';
import type { Context } from './context';
import { workspaceEdit } from './edits';

/** Each fix is worked out and parsed again before it is offered. */
const MOST_FINDINGS = 10;

export function codeActions(
  document: Document,
  { range, context: { only } }: CodeActionParams,
  context: Context,
): (CodeAction | Command)[] {
  // Kinds nest by their dots, under the empty one.
  const isWanted = (kind: string): boolean => !!only?.some((asked) => !asked || `${kind}.`.startsWith(`${asked}.`));
  const actions = [
    ...(!only?.length || isWanted(CodeActionKind.QuickFix) ? quickFixes(document, range, context) : []),
    ...(isWanted(FIX_ALL) ? fixAllAction(document, context) : []),
  ];
  return context.can.actionLiterals ? actions : actions.flatMap((action) => asCommand(action, context));
}

function asCommand({ title, command, edit }: CodeAction, { can }: Context): Command | [] {
  return command ?? (can.appliesEdits ? { title, command: APPLY_EDIT, arguments: [edit, title] } : []);
}

/** The gravest problem's fixes come first, and the ways to ignore a problem last. */
function quickFixes(document: Document, range: Range, context: Context): CodeAction[] {
  const [start, end] = [document.file.offsetAt(range.start), document.file.offsetAt(range.end)];
  const here = context.workspace
    .findings(document.file.path)
    .filter(({ at }) => at.start <= end && start <= at.end)
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .slice(0, MOST_FINDINGS);
  const actionsOf = (finding: Finding, fixes: readonly Fix[]): CodeAction[] =>
    fixes.flatMap((fix) => quickFix(fix, finding, document, context));
  return [
    ...here.flatMap((finding) => [...actionsOf(finding, finding.fixes), ...migration(finding, document, context)]),
    ...here.flatMap((finding) => actionsOf(finding, [silencingFix(finding) ?? []].flat())),
  ];
}

function quickFix(fix: Fix, finding: Finding, { home, file }: Document, context: Context): CodeAction[] {
  const plan = planOf(home, fix);
  if (!plan) return [];
  const { title, isGuess } = fix;
  const edit = workspaceEdit(plan.changes, context);
  // Moving files goes through our writer, which makes it whole or not at all.
  const command = edit ? undefined : { title, command: APPLY_FIX, arguments: [file.path, title] };
  return [
    {
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [context.uris.diagnostic(finding)],
      isPreferred: !isGuess,
      edit,
      command,
    },
  ];
}

function migration(finding: Finding, document: Document, { options, uris }: Context): CodeAction[] {
  const { rule, at } = finding;
  const preset =
    options.isOurClient && (rule === 'outdated' || rule === 'folder-not-read')
      ? document.presetAt(at.start)
      : undefined;
  if (!preset) return [];
  const { version } = document.home.setup.release;
  const title = t('Migrate the preset to DSH {0}…', version);
  return [
    {
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [uris.diagnostic(finding)],
      command: { title, command: 'dsh.migrate', arguments: [{ preset: document.home.keyOf(preset), to: version }] },
    },
  ];
}

function fixAllAction({ home, file }: Document, context: Context): CodeAction[] {
  const draft = new Draft(home);
  fixAll({ draft }, { paths: [file.path], ignoredRules: context.workspace.options.ignoredRules, mayMove: false });
  const edit = draft.changes.length > 0 && workspaceEdit(draft.changes, context);
  return edit ? [{ title: t('Fix all DSH problems'), kind: FIX_ALL, edit }] : [];
}
