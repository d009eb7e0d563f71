import { t } from '@vscode/l10n';
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import { Draft } from '../edits/draft';
import type { Outcome, Session } from '../edits/operations/operation';
import type { Plan } from '../edits/plan';
import type { Home } from '../model/home/home';
import { findingsIn } from '../rules/check-file';
import { isSerious, type Finding, type Fix } from '../rules/rule';
import { createScopeFilter } from './preset-scope';

/** What a fix would change; nothing if it cannot be made safely. */
export function planOf(home: Home, fix: Fix): Plan | undefined {
  const draft = new Draft(home);
  try {
    fix.apply(draft);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  const plan = draft.plan(fix.title);
  return plan.changes.length > 0 ? plan : undefined;
}

/** Applies each fix that is the one right answer to an error or warning, checking again after each. `presets` limits their patches to them. */
export function fixAll(
  { draft }: Pick<Session, 'draft'>,
  {
    paths,
    presets = [],
    ignoredRules = [],
    mayMove = true,
  }: { paths: readonly string[]; presets?: readonly string[]; ignoredRules?: readonly string[]; mayMove?: boolean },
): Outcome {
  const isWanted = (finding: Finding): boolean => isSerious(finding) && !ignoredRules.includes(finding.rule);
  let home = draft.home;
  let count = 0;
  // The target does not read these files, and a fix for it would break the older DSH that may still read them.
  const unreadPaths = home.setup.installation?.declaresPresets ? [] : home.strandedPresets.map(({ file }) => file.path);
  const fixablePaths = paths.filter((path) => !unreadPaths.includes(path));
  // A fix that moves a folder comes last, so that the files in it are mended first.
  for (const moves of new Set([false, mayMove])) {
    for (const path of fixablePaths) {
      const seen = new Set<string | undefined>();
      while (seen.size < LIMITS.fixes && !seen.has(home.files.read(path)?.text)) {
        seen.add(home.files.read(path)?.text);
        const within = home;
        const fixes = findingsIn(within, path)
          .filter(isWanted)
          .filter(createScopeFilter(within, presets))
          .flatMap(({ fixes: [first] }) => (first && !first.isGuess ? [first] : []));
        const fix = fixes.find((candidate) => planOf(within, candidate)?.changes.every(({ after }) => moves || after));
        if (!fix) break;
        fix.apply(draft);
        home = draft.home;
        count++;
      }
    }
  }
  return { title: t('Fixed problems: {0}', count) };
}

/** One quick fix, found again by its title, for fixes that an editor cannot make as a text edit. */
export function applyFix({ home, draft }: Session, { path, title }: { path: string; title: string }): Outcome {
  const fix = findingsIn(home, path)
    .flatMap(({ fixes }) => fixes)
    .find((candidate) => candidate.title === title);
  if (!fix) throw new Refusal(t('That problem is gone.'));
  fix.apply(draft);
  return { title };
}
