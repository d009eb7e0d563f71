import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import type { EntryView, Kind } from '../../../../server/src/protocol/prompt-profiles';
import { Notice } from './controls';
import type { Field } from './drafts';
import { subjectOf, type COMMANDS } from './messages';
import { tell } from './panel';
import type { Store } from './store';

interface Props {
  readonly store: Store;
  readonly kind: Kind;
  readonly entry: EntryView;
  /** More buttons. */
  readonly children?: ComponentChildren;
}

/** What sections and profiles have in common: a title, an id, a source and what can be done to them. */
export function EntryHeader({ store, kind, entry, children }: Props): JSX.Element {
  const { key, id, owner, source, state, isOverridden, isHidden, at } = entry;
  const field: Field = { kind, entry, field: 'title' };
  const button = (label: string, name: (typeof COMMANDS)[number]): JSX.Element => (
    <button type="button" class="button" onClick={() => tell({ kind: 'command', name, subject: subjectOf(kind, key) })}>
      {label}
    </button>
  );
  const turnOn = (): unknown => store.change({ name: 'switchPromptEntry', args: { kind, id: key, on: true } });
  const origin = {
    user: source,
    bundle: isOverridden ? t('the bundle {0}, overridden here', source) : t('the bundle {0}', source),
    later: t('{0}, where it must be edited', source),
  }[owner];
  return (
    <header class="entry">
      <input class="title" aria-label={t('Title')} readOnly={owner === 'later'} {...autosaved(store, field)} />
      <p class="facts">
        <code>{id}</code>
        <span>{t('from {0}', origin)}</span>
        {at && (
          <button type="button" class="link" onClick={() => tell({ kind: 'reveal', at })}>
            {t('Show in YAML')}
          </button>
        )}
      </p>
      <div class="actions">
        {children}
        {button(t('Duplicate'), 'duplicatePromptEntry')}
        {owner !== 'bundle' && button(t('Change id…'), 'renamePromptEntry')}
        {owner === 'user' && button(t('Delete'), 'deletePromptEntry')}
        {owner === 'bundle' && state !== 'off' && button(t('Turn off'), 'deletePromptEntry')}
      </div>
      {state === 'off' && <Notice message={t('It is turned off.')} actions={{ [t('Turn on')]: turnOn }} />}
      {state === 'invalid' && <Notice message={t('The row of "{0}" has a mistake, so it does not start.', id)} />}
      {isHidden && <Notice message={t('A later row has the same id, and hides this one.')} />}
      <DraftNotice store={store} field={field} />
    </header>
  );
}

/** The properties of an input whose text is saved once the typing pauses. */
export function autosaved({ drafts }: Store, field: Field): object {
  return {
    value: drafts.textOf(field),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => drafts.type(field, currentTarget.value),
    onBlur: () => drafts.flush(field),
  };
}

/** Why what was typed is not in the file, and the ways out. */
export function DraftNotice({ store, field }: { store: Store; field: Field }): JSX.Element | null {
  const { drafts } = store;
  const state = drafts.stateOf(field);
  const discard = (): void => drafts.discard(field);
  if (state.is === 'contested') {
    const actions = { [t('Keep mine')]: () => drafts.insist(field, state.theirs), [t('Use theirs')]: discard };
    return (
      <Notice message={t('This was changed elsewhere while you were typing. The file now has:')} actions={actions}>
        <pre>{state.theirs}</pre>
      </Notice>
    );
  }
  if (state.is === 'refused') {
    const actions = { [t('Try again')]: () => drafts.flush(field), [t('Discard')]: discard };
    return <Notice tone="error" message={t('Not saved: {0}', state.reason)} actions={actions} />;
  }
  if (state.is !== 'orphaned') return null;
  const { kind, entry } = field;
  const [title, body] = [drafts.textOf({ ...field, field: 'title' }), drafts.textOf({ ...field, field: 'body' })];
  const recreate = async (): Promise<void> => {
    if (!(await store.change({ name: 'createPromptEntry', args: { kind, id: entry.id, title, body } }))) return;
    for (const name of ['title', 'body'] as const) drafts.discard({ ...field, field: name });
  };
  const actions = { [t('Create it again')]: recreate, [t('Discard')]: discard };
  return <Notice message={t('This is no longer in the file. What you typed is kept here.')} actions={actions} />;
}
