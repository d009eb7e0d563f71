import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { Overview, SectionView } from '../../../../server/src/protocol/prompt-profiles';
import { sentences } from '../../../../server/src/protocol/sentences';
import { Empty, Icon, Notice } from './controls';
import type { Field } from './drafts';
import { autosaved, DraftNotice, EntryHeader } from './entry-header';
import { EntryList } from './entry-list';
import { tell } from './panel';
import type { Store } from './store';

export function SectionsTab({ store, overview }: { store: Store; overview: Overview }): JSX.Element {
  const section = store.selected<SectionView>('section');
  const badges = ({ problem, usedIn }: SectionView): JSX.Element => (
    <>
      {problem && <Icon name="warning" />}
      {usedIn.length > 0 ? (
        <span class="tally" title={t('Profiles that use it: {0}', usedIn.length)}>
          {usedIn.length}
        </span>
      ) : (
        <small>{t('unused')}</small>
      )}
    </>
  );
  return (
    <div class="split">
      <EntryList store={store} kind="section" badges={badges} />
      {section ? (
        <SectionDetail key={section.key} store={store} overview={overview} section={section} />
      ) : (
        <Empty title={t('No sections yet')}>
          {t('A section is a piece of the system prompt that any number of profiles can use. Add one with +.')}
        </Empty>
      )}
    </div>
  );
}

function SectionDetail(props: { store: Store; overview: Overview; section: SectionView }): JSX.Element {
  const { store, overview, section } = props;
  const { key, body, owner, problem, usedIn } = section;
  const field: Field = { kind: 'section', entry: section, field: 'body' };
  const users = overview.profiles.filter((profile) => usedIn.includes(profile.key));
  const isFixed = body === undefined || owner === 'later';
  const openAsMarkdown = (): void =>
    tell({ kind: 'command', name: 'editPromptSection', subject: { promptSection: key } });
  return (
    <article class="detail">
      <EntryHeader store={store} kind="section" entry={section}>
        <button type="button" class="button" disabled={isFixed} onClick={openAsMarkdown}>
          {t('Open as Markdown')}
        </button>
      </EntryHeader>
      <DraftNotice store={store} field={field} />
      <textarea
        data-start
        class="body"
        aria-label={t('Body')}
        placeholder={
          body === undefined ? t('A script gives this text when DSH starts.') : t('What the model should read')
        }
        readOnly={isFixed}
        spellcheck={false}
        {...autosaved(store, field)}
      />
      {problem && <Notice message={sentences(problem, t('The whole section is silently skipped.'))} />}
      <dl class="notes">
        <dt>{t('Used in')}</dt>
        <dd>
          {users.length === 0 && t('Not used in any profile')}
          {users.map((profile) => (
            <button type="button" class="link" onClick={() => store.select({ promptProfile: profile.key })}>
              {profile.title}
            </button>
          ))}
        </dd>
        <dt>{t('Variables')}</dt>
        <dd>
          {overview.variables.map((name) => (
            <code>{`{{${name}}}`}</code>
          ))}
        </dd>
      </dl>
    </article>
  );
}
