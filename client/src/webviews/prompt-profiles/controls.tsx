import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const ICONS = {
  add: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  grip: 'M3.5 5h9M3.5 8h9M3.5 11h9',
  star: 'M8 2l1.8 4 4.2.4-3.2 2.9.9 4.2L8 11.3l-3.7 2.2.9-4.2L2 6.4 6.2 6z',
  warning: 'M8 2.5l6 11H2zM8 6.5v3.5M8 11.5v.5',
};

export function Icon({ name }: { name: keyof typeof ICONS }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  readonly icon: keyof typeof ICONS;
  readonly label: string;
  onClick(): void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface NoticeProps {
  readonly tone?: 'warning' | 'error';
  readonly message: string;
  /** By label. */
  readonly actions?: Readonly<Record<string, () => unknown>>;
  readonly children?: ComponentChildren;
}

export function Notice({ tone = 'warning', message, actions = {}, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice alert ${tone}`} role="alert">
      <Icon name="warning" />
      <div class="notice-text">
        {message}
        {children}
      </div>
      {Object.entries(actions).map(([label, act]) => (
        <button type="button" class="button" key={label} onClick={act}>
          {label}
        </button>
      ))}
    </div>
  );
}

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  /** Pairs of a value and its label. */
  readonly options: readonly (readonly [Value, string])[];
  readonly title?: string;
  onPick(value: Value): void;
}

/** A value that is none of the options is shown as it is written. */
export function Select<Value extends string>({
  label,
  value,
  options,
  title,
  onPick,
}: SelectProps<Value>): JSX.Element {
  const all = options.some(([option]) => option === value) ? options : [...options, [value, value] as const];
  return (
    <select
      aria-label={label}
      title={title}
      value={value}
      onChange={(event) => onPick(event.currentTarget.value as Value)}
    >
      {all.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** The index that an arrow key, Home or End leads to in a list; nothing for another key. */
export function stepped({ key }: KeyboardEvent, index: number, length: number): number | undefined {
  const next = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: length - 1 }[key];
  return next === undefined ? undefined : Math.max(0, Math.min(length - 1, next));
}

interface ListProps<Item> {
  readonly id: string;
  readonly label: string;
  readonly items: readonly Item[];
  readonly selected: Item | undefined;
  /** An input that steers the list keeps the focus. */
  readonly isSteered?: boolean;
  draw(item: Item): ComponentChildren;
  onSelect(item: Item): void;
  onDelete?(item: Item): void;
}

export function List<Item>(props: ListProps<Item>): JSX.Element {
  const { id, label, items, selected, isSteered, draw, onSelect, onDelete } = props;
  const list = useRef<HTMLUListElement>(null);
  const current = items.indexOf(selected as Item);
  useLayoutEffect(() => list.current?.children[current]?.scrollIntoView({ block: 'nearest' }), [current]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = items[stepped(event, current, items.length) ?? -1];
    if (event.key === 'Delete' && selected) onDelete?.(selected);
    if (!next) return;
    event.preventDefault();
    onSelect(next);
  };
  return (
    <ul
      ref={list}
      id={id}
      class="list"
      role="listbox"
      tabIndex={isSteered ? -1 : 0}
      aria-label={label}
      aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => isSteered && event.preventDefault()}
    >
      {items.map((item, index) => (
        <li id={`${id}-${index}`} role="option" aria-selected={index === current} onClick={() => onSelect(item)}>
          {draw(item)}
        </li>
      ))}
    </ul>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}
