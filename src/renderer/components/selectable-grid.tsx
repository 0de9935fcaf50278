import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type Ref,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { clamp } from '../lib/clamp.ts';
import type { Paged } from '../lib/paged.ts';
import { includes, spanning, toggled } from '../lib/ranges.ts';
import type { Selection } from '../lib/selection.ts';
import { useShortcut } from '../lib/shortcut.ts';
import { type GridHandle, type Layout, type Sections, VirtualGrid } from './virtual.tsx';

export interface SelectableHandle {
  /** Moves the keyboard cursor to an item and scrolls to it. The selection is unchanged. */
  goTo(index: number, align: 'auto' | 'start'): void;
}

interface SelectableGridProps<Item> {
  ref?: Ref<SelectableHandle>;
  label: string;
  paged: Paged<Item>;
  layout: Layout;
  sections?: Sections;
  selection: Selection;
  /** On Enter or a double click. */
  onOpen?(index: number): void;
  children(item: Item, index: number): ReactNode;
}

/**
 * A virtual grid with a file manager's selection, kept as ranges so that it can cover rows never loaded.
 * A click on a part of an item marked `data-toggles` adds or removes that item.
 */
export function SelectableGrid<Item>(props: SelectableGridProps<Item>): ReactNode {
  const { ref, label, selection, onOpen, ...grid } = props;
  const { ranges: selected, select: onSelect } = selection;
  const id = useId();
  const total = grid.paged.data ?? 0;
  const view = useRef<GridHandle>(null);
  const [cursor, setCursor] = useState(0);
  const active = clamp(cursor, 0, total - 1);
  const anchor = useRef(0);
  useImperativeHandle(ref, () => ({
    goTo(index, align) {
      setCursor(index);
      view.current?.scrollTo(index, align);
    },
  }));

  useShortcut('a', () => onSelect([[0, total]]));

  function moveTo(index: number, how: 'select' | 'extend' | 'toggle' | 'pass'): void {
    setCursor(index);
    if (how === 'pass') return;
    if (how !== 'extend') anchor.current = index;
    onSelect(
      how === 'toggle'
        ? toggled(selected, [index, index + 1])
        : spanning(Math.min(anchor.current, total - 1), index),
    );
  }

  function onClick(event: MouseEvent, index: number): void {
    const toggles = event.ctrlKey || event.metaKey || (event.target as Element).closest('[data-toggles]');
    if (event.shiftKey) moveTo(index, 'extend');
    else moveTo(index, toggles ? 'toggle' : 'select');
  }

  function onKeyDown(event: KeyboardEvent): void {
    const command = event.ctrlKey || event.metaKey;
    const index = view.current?.stepFrom(active, event.key);
    if (index !== undefined) {
      if (event.shiftKey) moveTo(index, 'extend');
      else moveTo(index, command ? 'pass' : 'select');
    } else if (event.key === ' ') moveTo(active, 'toggle');
    else if (event.key === 'Enter') onOpen?.(active);
    else if (event.key === 'Escape') onSelect([]);
    else return;
    // Only keys scroll: after a click, the second of a double click would land on another item.
    if (index !== undefined || event.key === ' ') view.current?.scrollTo(index ?? active, 'auto');
    event.preventDefault();
  }

  return (
    <VirtualGrid
      {...grid}
      ref={view}
      role="listbox"
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      cell={(index) => ({
        id: `${id}-${index}`,
        role: 'option',
        'aria-selected': includes(selected, index),
        'data-active': index === active,
        onClick: (event) => onClick(event, index),
        onDoubleClick: () => onOpen?.(index),
      })}
    />
  );
}
