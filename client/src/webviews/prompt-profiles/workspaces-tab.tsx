import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { Overview } from '../../../../server/src/protocol/prompt-profiles';
import { Select } from './controls';
import type { Store } from './store';

/** A choice is an id, or empty for no profile, so following the default needs a value that is neither. */
const FOLLOW = '\n';

export function WorkspacesTab({ store, overview }: { store: Store; overview: Overview }): JSX.Element {
  const { profiles, workspaces, defaultId } = overview;
  const live = profiles.filter(({ state, isHidden }) => state === 'on' && !isHidden);
  const options = [['', t('None')] as const, ...live.map(({ id, title }) => [id, title] as const)];
  const defaultTitle = live.find(({ id }) => id === defaultId)?.title ?? t('None');
  const choose = (workspace: string, id: string): unknown =>
    store.change({ name: 'choosePromptProfile', args: { workspace, id: id === FOLLOW ? null : id } });
  return (
    <article class="detail">
      <h2>{t('Which profile new sessions get')}</h2>
      <ul class="choices">
        <li>
          <span class="two-lines">
            <strong>{t('Default')}</strong>
            <small>{t('For workspaces that have no choice of their own')}</small>
          </span>
          <Select
            label={t('Default prompt profile')}
            value={defaultId}
            options={options}
            onPick={(id) => store.change({ name: 'setDefaultPromptProfile', args: { id } })}
          />
        </li>
        {workspaces.map(({ key, title, path, choice, gets }) => (
          <li key={key}>
            <span class="two-lines">
              <span>{title ?? path ?? key}</span>
              <small title={key}>{path ?? t("Not among DSH's workspaces")}</small>
              {choice && choice !== gets && <small class="problem">{t('This workspace gets the default.')}</small>}
            </span>
            <Select
              label={t('Profile for {0}', title ?? path ?? key)}
              value={choice ?? FOLLOW}
              options={[[FOLLOW, t('Default ({0})', defaultTitle)], ...options]}
              onPick={(id) => choose(key, id)}
            />
          </li>
        ))}
      </ul>
      {workspaces.length === 0 && <p class="hint">{t('Folders are listed here once DSH has opened them.')}</p>}
    </article>
  );
}
