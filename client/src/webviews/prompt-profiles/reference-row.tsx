import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  describeScope,
  type ReferenceView,
  type Scope,
  type SectionView,
} from '../../../../server/src/protocol/prompt-profiles';
import { Icon, IconButton, Select } from './controls';
import type { Store } from './store';

interface Props {
  readonly store: Store;
  readonly profile: string;
  readonly reference: ReferenceView;
  readonly section: SectionView | undefined;
  /** These two are for its handle. */
  onKeyDown(event: KeyboardEvent): void;
  onPointerDown(event: PointerEvent): void;
}

export function ReferenceRow({ store, profile, reference, section, onKeyDown, onPointerDown }: Props): JSX.Element {
  const { id, index, order, scope, problem } = reference;
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const title = section?.title ?? id;
  const target = { profile, section: id, index };
  const change = (settings: { order?: number; scope?: string }): Promise<boolean> =>
    store.change({ name: 'changePromptReference', args: { ...target, ...settings } });
  const commit = async (): Promise<void> => {
    if (typed?.trim() && Number(typed) !== order) await change({ order: Number(typed) });
    setTyped(undefined);
  };
  const scopes: [Scope, string][] = [
    ['inherit', t('All agents')],
    ['main-only', t('Main agent only')],
    ['subagents-only', t('Subagents only')],
  ];
  return (
    <>
      <button
        type="button"
        class="icon-button handle"
        data-index={index}
        aria-label={t('Move {0}', title)}
        aria-describedby="reorder-hint"
        onKeyDown={onKeyDown}
        onPointerDown={onPointerDown}
      >
        <Icon name="grip" />
      </button>
      <input
        class="order"
        inputMode="decimal"
        aria-label={t('Order of {0}', title)}
        value={typed ?? order}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={commit}
        onKeyDown={({ key }) => key === 'Escape' && setTyped(undefined)}
      />
      <span class="two-lines">
        {section ? (
          <button type="button" class="link" onClick={() => store.select({ promptSection: section.key })}>
            {title}
          </button>
        ) : (
          <span>{title}</span>
        )}
        <small class={problem && 'problem'} title={problem}>
          {problem ?? section?.body?.trim().slice(0, 200)}
        </small>
      </span>
      <Select
        label={t('Scope of {0}', title)}
        title={describeScope(scope as Scope)}
        value={scope}
        options={scopes}
        onPick={(picked) => change({ scope: picked })}
      />
      <IconButton
        icon="close"
        label={t('Remove {0} from the profile', title)}
        onClick={() => store.change({ name: 'removePromptReference', args: target })}
      />
    </>
  );
}
