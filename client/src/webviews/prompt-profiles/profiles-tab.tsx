import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  matching,
  type Overview,
  type ProfileView,
  type SectionView,
} from '../../../../server/src/protocol/prompt-profiles';
import { Empty, Icon, List, stepped } from './controls';
import { EntryHeader } from './entry-header';
import { EntryList } from './entry-list';
import { Outline } from './outline';
import type { Store } from './store';

interface Props {
  readonly store: Store;
  readonly overview: Overview;
}

export function ProfilesTab({ store, overview }: Props): JSX.Element {
  const profile = store.selected<ProfileView>('profile');
  const badges = ({ id, references }: ProfileView): JSX.Element => (
    <>
      {references.some(({ problem }) => problem) && <Icon name="warning" />}
      {id === overview.defaultId && (
        <span role="img" title={t('default')} aria-label={t('default')}>
          <Icon name="star" />
        </span>
      )}
      <span class="tally" title={t('Sections: {0}', references.length)}>
        {references.length}
      </span>
    </>
  );
  return (
    <div class="split">
      <EntryList store={store} kind="profile" badges={badges} />
      {profile ? (
        <ProfileDetail key={profile.key} store={store} overview={overview} profile={profile} />
      ) : (
        <Empty title={t('No profiles yet')}>
          {t('A profile chooses sections and gives each its place in the system prompt. Add one with +.')}
        </Empty>
      )}
    </div>
  );
}

function ProfileDetail({ store, overview, profile }: Props & { profile: ProfileView }): JSX.Element {
  const isDefault = profile.id === overview.defaultId;
  const toggleDefault = (): unknown =>
    store.change({ name: 'setDefaultPromptProfile', args: { id: isDefault ? '' : profile.key } });
  const addable = overview.sections.filter(
    ({ id, isHidden }) => !isHidden && !profile.references.some((reference) => reference.id === id),
  );
  const add = ({ key }: SectionView): unknown =>
    store.change({ name: 'addPromptReference', args: { profile: profile.key, section: key } });
  return (
    <article class="detail">
      <EntryHeader store={store} kind="profile" entry={profile}>
        <button
          type="button"
          class={`button ${isDefault ? 'primary' : ''}`}
          aria-pressed={isDefault}
          onClick={toggleDefault}
        >
          <Icon name="star" />
          {t('Default')}
        </button>
        <button type="button" class="button" onClick={() => store.select({ tab: 'preview' })}>
          {t('Preview')}
        </button>
      </EntryHeader>
      <SectionPicker sections={addable} onPick={add} />
      <Outline store={store} overview={overview} profile={profile} />
    </article>
  );
}

function SectionPicker(props: { sections: readonly SectionView[]; onPick(section: SectionView): void }): JSX.Element {
  const [{ query, index, isOpen }, setState] = useState({ query: '', index: 0, isOpen: false });
  const shown = matching(props.sections, query);
  const close = (): void => setState({ query: '', index: 0, isOpen: false });
  const pick = (section: SectionView): void => {
    close();
    props.onPick(section);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = event.key.startsWith('Arrow') ? stepped(event, isOpen ? index : -1, shown.length) : undefined;
    if (event.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && isOpen && shown[index]) pick(shown[index]);
    if (next === undefined) return;
    event.preventDefault();
    setState({ query, index: next, isOpen: true });
  };
  return (
    <div class="picker">
      <input
        data-start
        role="combobox"
        aria-label={t('Add a section')}
        aria-expanded={isOpen}
        aria-controls="addable"
        aria-activedescendant={isOpen ? `addable-${index}` : undefined}
        placeholder={`${t('Add a section')}…`}
        value={query}
        onInput={(event) => setState({ query: event.currentTarget.value, index: 0, isOpen: true })}
        onClick={() => setState({ query, index, isOpen: true })}
        onKeyDown={onKeyDown}
        onBlur={close}
      />
      {isOpen && (
        <div class="popup">
          <List
            id="addable"
            label={t('Sections')}
            items={shown}
            selected={shown[index]}
            isSteered
            onSelect={pick}
            draw={({ title, id }) => (
              <>
                {title} <small>{id}</small>
              </>
            )}
          />
          {shown.length === 0 && <p class="summary">{t('There is no such section to add.')}</p>}
        </div>
      )}
    </div>
  );
}
