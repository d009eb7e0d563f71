import { t } from '@vscode/l10n';
import type { Command } from '../app';
import { pick } from '../ui';

export const materialize: Command = async ({ server, changes }) => {
  const { state, variant, hasWorkflow, hasGitBash } = await server.ask('ptcCordis');
  const make = (args: { workflow?: boolean; gitBash?: boolean; remove?: boolean }): Promise<unknown> =>
    changes.make({ name: 'materialize', args });
  // The server explains why it leaves these alone.
  if (state === 'modified' || state === 'foreign') return make({});
  // Undefined keeps the stored value in a release that has no workflow tool.
  const workflowValues = hasWorkflow ? [true, false] : [undefined];
  const variants = (hasGitBash || variant.gitBash ? [false, true] : [false]).flatMap((gitBash) =>
    workflowValues.map((workflow) => {
      const isCurrent =
        state !== 'absent' && (workflow ?? variant.workflow) === variant.workflow && gitBash === variant.gitBash;
      const workflowLabel = workflow ? t('With workflows') : t('Without workflows');
      return {
        label: [hasWorkflow ? workflowLabel : 'ptc-cordis', ...(gitBash ? ['Git Bash'] : [])].join(' · '),
        description: isCurrent ? t('current') : undefined,
        detail: workflow ? t('It also has the workflow tool, which scripts many subagents at once.') : undefined,
        value: { workflow, gitBash },
      };
    }),
  );
  const removal = state === 'absent' ? [] : [{ label: `$(trash) ${t('Remove it')}`, value: { remove: true } }];
  return make(
    await pick<Parameters<typeof make>[0]>(t('ptc-cordis: Code Mode with the Cordis tools'), [...variants, ...removal]),
  );
};

export const refreshPtcCordis: Command = ({ changes }) => changes.make({ name: 'materialize', args: {} });

export const showPtcCordisChanges: Command = async ({ server, reports }) =>
  reports.showDiffs(t('Your changes, and what would replace them'), await server.ask('ptcCordisDiff'));
