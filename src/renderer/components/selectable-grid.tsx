import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useRef, useState } from 'react';
import type { Ranges } from '../../shared/ipc/call.ts';
import type { Paged } from '../lib/paged.ts';
import { includes, spanning, toggled } from '../lib/ranges.ts';
import { type Layout, VirtualGrid } from './virtual.tsx';

interface SelectableGridProps<Item> {
  label: string;
  paged: Paged<Item>;
  layout: Layout;
  selected: Ranges;
  onSelect(selected: Ranges): void;
  /** On Enter or a double click. */
  onOpen?(index: number): void;
  children(item: Item, index: number): ReactNode;
}

/**
 * A virtual grid with a file manager's selection, kept as ranges so that it can cover rows never loaded.
 * A click on a part of an item marked `data-toggles` adds or removes that item.
 */
export function SelectableGrid<Item>(props: SelectableGridProps<Item>): ReactNode {
  const { label, selected, onSelect, onOpen, ...grid } = props;
  const id = useId();
  const total = grid.paged.data ?? 0;
  const [columns, setColumns] = useState(1);
  const [cursor, setCursor] = useState(0);
  const active = Math.max(0, Math.min(cursor, total - 1));
  const anchor = useRef(0);

  function moveTo(index: number, how: 'select' | 'extend' | 'toggle' | 'pass'): void {
    setCursor(index);
    if (how === 'pass') return;
    if (how !== 'extend') anchor.current = index;
    onSelect(
      how === 'toggle' ? toggled(selected, index) : spanning(Math.min(anchor.current, total - 1), index),
    );
  }

  function onClick(event: MouseEvent, index: number): void {
    const toggles = event.ctrlKey || event.metaKey || (event.target as Element).closest('[data-toggles]');
    if (event.shiftKey) moveTo(index, 'extend');
    else moveTo(index, toggles ? 'toggle' : 'select');
  }

  function onKeyDown(event: KeyboardEvent): void {
    const command = event.ctrlKey || event.metaKey;
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -3 * columns,
      PageDown: 3 * columns,
      Home: -total,
      End: total,
    }[event.key];
    if (step !== undefined) {
      const index = Math.max(0, Math.min(total - 1, active + step));
      if (event.shiftKey) moveTo(index, 'extend');
      else moveTo(index, command ? 'pass' : 'select');
    } else if (event.key === ' ') moveTo(active, 'toggle');
    else if (event.key === 'Enter') onOpen?.(active);
    else if (event.key === 'Escape') onSelect([]);
    else if (command && event.key.toLowerCase() === 'a') onSelect([[0, total]]);
    else return;
    event.preventDefault();
  }

  return (
    <VirtualGrid
      {...grid}
      role="listbox"
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      reveal={active}
      onColumns={setColumns}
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
