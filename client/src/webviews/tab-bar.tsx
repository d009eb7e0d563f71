import type { ComponentChildren, VNode } from 'preact';

interface Props<Id> {
  readonly tabs: readonly { readonly id: Id; readonly label: ComponentChildren }[];
  readonly chosen: Id;
  /** The id of the element that shows the chosen tab. */
  readonly controls: string;
  onChoose(id: Id): void;
}

/** Each tab's element has the id `tab-ID`, for its panel to be labelled by. */
export function TabBar<Id extends string | number>({ tabs, chosen, controls, onChoose }: Props<Id>): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = tabs.findIndex(({ id }) => id === chosen);
    const step = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = step !== undefined && tabs.at(step);
    if (!next) return;
    event.preventDefault();
    onChoose(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
      {tabs.map(({ id, label }) => (
        <button
          key={id}
          type="button"
          role="tab"
          id={`tab-${id}`}
          aria-controls={controls}
          aria-selected={id === chosen}
          tabIndex={id === chosen ? 0 : -1}
          onClick={() => onChoose(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
