import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';

interface Drag {
  readonly from: number;
  /** Where the row would be if it were dropped now. */
  readonly to: number;
}

/** Dragging a row of a list with a mouse, a pen or a finger. Escape puts it back. */
export function useDrag(
  list: RefObject<HTMLElement | null>,
  onDrop: (from: number, to: number) => unknown,
): { drag: Drag | undefined; onPointerDown(event: PointerEvent, row: number): void } {
  const [drag, setDrag] = useState<Drag | undefined>(undefined);
  const latest = useRef(onDrop);
  latest.current = onDrop;

  const onPointerDown = ({ button, pointerId, currentTarget }: PointerEvent, start: number): void => {
    const handle = currentTarget as HTMLElement;
    const held = list.current?.children[start];
    if (button !== 0 || !held) return;
    // The list may be drawn again meanwhile, so the rows are counted afresh each time.
    const measure = ({ clientY }: PointerEvent): Drag => {
      const rows = [...(list.current?.children ?? [])];
      const isAbove = (row: Element): boolean => {
        const { top, height } = row.getBoundingClientRect();
        return row !== held && top + height / 2 < clientY;
      };
      return { from: rows.indexOf(held), to: rows.filter(isAbove).length };
    };
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const end = (): void => {
      listening.abort();
      setDrag(undefined);
    };
    const follow = (event: PointerEvent): void => {
      const now = measure(event);
      for (const near of [now.to - 1, now.to + 1]) list.current?.children[near]?.scrollIntoView({ block: 'nearest' });
      setDrag(now);
    };
    const drop = (event: PointerEvent): void => {
      const { from, to } = measure(event);
      end();
      if (from >= 0) latest.current(from, to);
    };
    handle.setPointerCapture(pointerId);
    window.addEventListener('pointermove', follow, options);
    window.addEventListener('pointerup', drop, options);
    window.addEventListener('pointercancel', end, options);
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && end(), options);
  };
  return { drag, onPointerDown };
}
