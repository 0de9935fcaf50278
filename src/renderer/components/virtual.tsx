import './virtual.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Paged } from '../lib/paged.ts';

export interface Layout {
  /** As many columns of at least this width as fit. Without it, one column. */
  minWidth?: number;
  gap?: number;
  height(width: number): number;
}

interface VirtualProps<Item> extends Omit<ComponentProps<'div'>, 'children'> {
  paged: Paged<Item>;
  layout: Layout;
  /** An item to keep in view. */
  reveal?: number;
  onColumns?(columns: number): void;
  /** Attributes of the box round each item. */
  cell?(index: number): ComponentProps<'div'>;
  children(item: Item, index: number): ReactNode;
}

/** Takes its parent's spare height, and draws and loads only the rows in view. */
export function VirtualGrid<Item>(props: VirtualProps<Item>): ReactNode {
  const { paged, layout, reveal, onColumns, cell, children, role = 'list', ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(content.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (content.current) observer.observe(content.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const total = paged.data ?? 0;
  const gap = layout.gap ?? 0;
  const columns = Math.max(1, Math.floor((width + gap) / ((layout.minWidth ?? width) + gap)) || 1);
  const cellWidth = (width + gap) / columns - gap;
  const height = Math.round(layout.height(cellWidth));
  const virtualizer = useVirtualizer({
    count: width > 0 ? Math.ceil(total / columns) : 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => height + gap,
    overscan: 2,
    paddingStart: 4,
    paddingEnd: 12,
    scrollPaddingStart: 4,
  });
  // The virtualizer remembers the heights it was given.
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, height]);

  const cells = virtualizer.getVirtualItems().flatMap((row) =>
    Array.from({ length: Math.min(columns, total - row.index * columns) }, (_, column) => ({
      index: row.index * columns + column,
      style: { top: row.start, left: column * (cellWidth + gap), width: cellWidth, height },
    })),
  );
  const first = cells[0]?.index ?? 0;
  const last = cells.at(-1)?.index ?? 0;
  const { show } = paged;
  useEffect(() => show(first, last), [show, first, last]);
  useEffect(() => onColumns?.(columns), [onColumns, columns]);
  useEffect(() => {
    if (reveal !== undefined) virtualizer.scrollToIndex(Math.floor(reveal / columns));
  }, [virtualizer, reveal, columns]);

  return (
    <div ref={scroller} className="virtual" role={role} {...rest}>
      <div ref={content} style={{ height: virtualizer.getTotalSize() }}>
        {cells.map(({ index, style }) => {
          const item = paged.at(index);
          const position = { role: 'listitem', 'aria-posinset': index + 1, 'aria-setsize': total };
          return (
            <div key={index} style={style} {...position} {...cell?.(index)}>
              {item !== undefined && children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

interface ListProps<Item> extends Pick<VirtualProps<Item>, 'paged' | 'children'> {
  label: string;
  rowHeight?: number;
}

/** Rows of one height; give each the class `list-row`. */
export function VirtualList<Item>({ label, rowHeight = 58, ...rest }: ListProps<Item>): ReactNode {
  return <VirtualGrid aria-label={label} layout={{ height: () => rowHeight }} {...rest} />;
}
