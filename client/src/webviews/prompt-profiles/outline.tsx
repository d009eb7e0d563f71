import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import {
  moveBelow,
  outlineOf,
  spotOf,
  type Anchor,
  type Overview,
  type ProfileView,
  type ReferenceView,
} from '../../../../server/src/protocol/prompt-profiles';
import { stepped } from './controls';
import { useDrag } from './drag';
import { ReferenceRow } from './reference-row';
import type { Store } from './store';

interface Props {
  readonly store: Store;
  readonly overview: Overview;
  readonly profile: ProfileView;
}

/** A profile's sections among DSH's own. A move shows at once, while the file is being written. */
export function Outline({ store, overview: { anchors, sections }, profile }: Props): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const writing = useRef(0);
  const [ahead, setAhead] = useState<readonly ReferenceView[] | undefined>(undefined);
  const [moved, setMoved] = useState<{ index: number; news: string } | undefined>(undefined);
  const references = ahead ?? profile.references;
  const rows = outlineOf(references, anchors);
  const byId = new Map(sections.filter(({ isHidden }) => !isHidden).map((section) => [section.id, section]));
  const nameOf = (row: Anchor | ReferenceView): string =>
    'name' in row ? row.name : (byId.get(row.id)?.title ?? row.id);
  const handles = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>('.handle') ?? [])];

  /** `to` counts the rows above it afterwards. */
  const move = async (from: number, to: number): Promise<void> => {
    const reference = rows[from] as ReferenceView;
    const above = rows.toSpliced(from, 1)[to - 1];
    const place = from === to ? undefined : moveBelow(references, anchors, reference, above ? spotOf(above) : null);
    if (!place) return;
    const after = references
      .filter((other) => other !== reference)
      .toSpliced(place.index, 0, { ...reference, order: place.order });
    setAhead(after.map((item, index) => ({ ...item, index })));
    setMoved({ index: place.index, news: above ? t('Moved below {0}', nameOf(above)) : t('Moved to the top') });
    const below = above ? ('name' in above ? above.name : { section: above.id, index: above.index }) : null;
    writing.current++;
    await store.change({
      name: 'changePromptReference',
      args: { profile: profile.key, section: reference.id, index: reference.index, below },
    });
    if (--writing.current === 0) setAhead(undefined);
  };
  const { drag, onPointerDown } = useDrag(list, move);
  // An element loses the focus when it is moved.
  useLayoutEffect(
    () =>
      handles()
        .find(({ dataset }) => dataset.index === String(moved?.index))
        ?.focus(),
    [moved],
  );

  const onKeyDown = (event: KeyboardEvent, position: number): void => {
    const to = stepped(event, position, rows.length);
    if (to === undefined) return;
    // VS Code and the browser have their own uses for these keys.
    event.preventDefault();
    event.stopPropagation();
    void move(position, to);
  };
  const seen = new Map<string, number>();
  return (
    <>
      <p class="hint" id="reorder-hint">
        {t('Drag a section by its handle, or focus the handle and press ↑ or ↓. Grey rows are built into DSH.')}
      </p>
      <ol ref={list} class={`outline ${drag ? 'is-dragging' : ''}`} aria-label={t('Sections in order')}>
        {rows.map((row, position) => {
          const mark =
            drag &&
            drag.to === position &&
            drag.to !== drag.from &&
            (drag.to < drag.from ? 'drop-above' : 'drop-below');
          if ('name' in row) {
            return (
              <li key={`anchor ${row.name}`} class={`anchor ${mark || ''}`}>
                <span class="order">{row.order}</span>
                {row.name}
              </li>
            );
          }
          seen.set(row.id, (seen.get(row.id) ?? 0) + 1);
          return (
            <li
              key={`${seen.get(row.id)} ${row.id}`}
              class={`reference ${drag?.from === position ? 'is-held' : mark || ''}`}
            >
              <ReferenceRow
                store={store}
                profile={profile.key}
                reference={row}
                section={byId.get(row.id)}
                onKeyDown={(event) => onKeyDown(event, position)}
                onPointerDown={(event) => onPointerDown(event, position)}
              />
            </li>
          );
        })}
      </ol>
      <p class="unseen" role="status">
        {moved?.news}
      </p>
    </>
  );
}
