import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { freshId, matching, type EntryView, type Kind } from '../../../../server/src/protocol/prompt-profiles';
import { IconButton, List } from './controls';
import { subjectOf } from './messages';
import { tell } from './panel';
import type { Store } from './store';

interface Props<Entry> {
  readonly store: Store;
  readonly kind: Kind;
  /** What stands at the end of an entry's row. */
  badges(entry: Entry): ComponentChildren;
}

/** The sections or the profiles, to search, choose from and add to. */
export function EntryList<Entry extends EntryView>({ store, kind, badges }: Props<Entry>): JSX.Element {
  const [query, setQuery] = useState('');
  const [isCreating, setCreating] = useState(false);
  const all = store.entries<Entry>(kind);
  const shown = matching(all, query);
  const words =
    kind === 'section'
      ? {
          list: t('Sections'),
          search: t('Search sections'),
          add: t('New section'),
          title: t('Title of the new section'),
        }
      : {
          list: t('Profiles'),
          search: t('Search profiles'),
          add: t('New profile'),
          title: t('Title of the new profile'),
        };

  const create = async (title: string): Promise<void> => {
    const id = freshId(kind, title, all);
    if (!(await store.change({ name: 'createPromptEntry', args: { kind, id, title } }))) return;
    setCreating(false);
    setQuery('');
    store.select(subjectOf(kind, id));
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[data-start]')?.focus());
  };
  return (
    <nav class="side">
      <div class="toolbar">
        <input
          type="search"
          aria-label={words.search}
          placeholder={words.search}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && shown[0] && store.select(subjectOf(kind, shown[0].key))}
        />
        <IconButton icon="add" label={words.add} onClick={() => setCreating(true)} />
      </div>
      {isCreating && <NewTitle label={words.title} onEnter={create} onCancel={() => setCreating(false)} />}
      <List
        id="entries"
        label={words.list}
        items={shown}
        selected={store.selected<Entry>(kind)}
        onSelect={({ key }) => store.select(subjectOf(kind, key))}
        onDelete={({ key }) => tell({ kind: 'command', name: 'deletePromptEntry', subject: subjectOf(kind, key) })}
        draw={(entry) => (
          <>
            <span class={`two-lines ${entry.state === 'on' ? '' : 'is-off'}`}>
              <span>{entry.title}</span>
              <small>{entry.id}</small>
            </span>
            {badges(entry)}
          </>
        )}
      />
      {query && (
        <p class="summary" role="status">
          {t('{0} of {1}', shown.length, all.length)}
        </p>
      )}
    </nav>
  );
}

function NewTitle(props: { label: string; onEnter(title: string): Promise<void>; onCancel(): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [isBusy, setBusy] = useState(false);
  useLayoutEffect(() => input.current?.focus(), []);
  const onKeyDown = async ({ key, isComposing }: KeyboardEvent): Promise<void> => {
    if (isComposing || isBusy) return;
    if (key === 'Escape') props.onCancel();
    if (key !== 'Enter') return;
    setBusy(true);
    await props.onEnter(input.current?.value ?? '');
    setBusy(false);
  };
  return (
    <div class="toolbar">
      <input
        ref={input}
        aria-label={props.label}
        placeholder={props.label}
        readOnly={isBusy}
        onKeyDown={onKeyDown}
        onBlur={({ currentTarget }) => !currentTarget.value && !isBusy && props.onCancel()}
      />
    </div>
  );
}
