import './virtual.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Paged } from '../lib/paged.ts';
import { rowAt, rowsOf, stepFrom } from './rows.ts';
import { Loaded } from './states.tsx';

export interface Layout {
  /** As many columns of at least this width as fit. Without it, one column. */
  minWidth?: number;
  gap?: number;
  height(width: number): number;
}

/** Runs of items, each under a heading. */
export interface Sections {
  /** The number of items in each. Rows are worked out again whenever this is a new array. */
  counts: readonly number[];
  headingHeight: number;
  /** Hidden from screen readers, so each item's own label must say the same. */
  heading(section: number, first: number): ReactNode;
  /** Told which section is at the top of the view. Its heading stays there. */
  onTop(section: number): void;
}

export interface GridHandle {
  /** `auto` scrolls only as far as it must. */
  scrollTo(index: number, align: 'auto' | 'start'): void;
  stepFrom(index: number, key: string): number | undefined;
}

interface VirtualProps<Item> extends Omit<ComponentProps<'div'>, 'children' | 'ref'> {
  ref?: Ref<GridHandle>;
  paged: Paged<Item>;
  layout: Layout;
  sections?: Sections;
  /** An item to keep in view. */
  reveal?: number;
  /** Attributes of the box round each item. */
  cell?(index: number): ComponentProps<'div'>;
  children(item: Item, index: number): ReactNode;
}

/** Takes its parent's spare height, and draws and loads only the rows in view. */
export function VirtualGrid<Item>(props: VirtualProps<Item>): ReactNode {
  const { ref, paged, layout, sections, reveal, cell, children, role = 'list', ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [viewHeight, setViewHeight] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => {
      setWidth(content.current?.clientWidth ?? 0);
      setViewHeight(scroller.current?.clientHeight ?? 0);
    };
    const observer = new ResizeObserver(measure);
    for (const { current } of [content, scroller]) if (current) observer.observe(current);
    measure();
    return () => observer.disconnect();
  }, []);

  const total = paged.data ?? 0;
  const gap = layout.gap ?? 0;
  const columns = Math.max(1, Math.floor((width + gap) / ((layout.minWidth ?? width) + gap)) || 1);
  const cellWidth = (width + gap) / columns - gap;
  const height = Math.round(layout.height(cellWidth));
  const { counts, headingHeight = 0, onTop } = sections ?? {};
  const measured = width > 0;
  const rows = useMemo(
    () => (measured ? rowsOf(counts ?? [total], columns) : []),
    [measured, counts, total, columns],
  );
  const headingAbove = (row: number): number => (rows[row]?.opensSection ? headingHeight : 0);
  const lastSectionHeight = headingHeight + Math.ceil((counts?.at(-1) ?? 0) / columns) * (height + gap);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (row) => headingAbove(row) + height + gap,
    overscan: 2,
    paddingStart: sections ? 0 : 4,
    // Room for the last section to reach the top, as any other can.
    paddingEnd: Math.max(12, rows.at(-1)?.section ? viewHeight - lastSectionHeight + 2 : 0),
    scrollPaddingStart: headingHeight + 4,
  });
  // The virtualizer remembers the heights it was given.
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, height, rows]);

  const shown = virtualizer.getVirtualItems().flatMap(({ index, start }) => {
    const row = rows[index];
    return row ? [{ ...row, top: start, cellTop: start + headingAbove(index) }] : [];
  });
  const cells = shown.flatMap(({ first, count, cellTop }) =>
    Array.from({ length: count }, (_, column) => ({
      index: first + column,
      style: { top: cellTop, left: column * (cellWidth + gap), width: cellWidth, height },
    })),
  );
  const first = cells[0]?.index ?? 0;
  const last = cells.at(-1)?.index ?? 0;
  const { show } = paged;
  useEffect(() => show(first, last), [show, first, last]);

  const topSection = rows[virtualizer.range?.startIndex ?? 0]?.section ?? 0;
  const topFirst = useMemo(() => rows.find((row) => row.section === topSection)?.first, [rows, topSection]);
  useEffect(() => onTop?.(topSection), [onTop, topSection]);

  const revealRow = reveal === undefined ? -1 : rowAt(rows, reveal);
  useEffect(() => {
    if (revealRow >= 0 && viewHeight > 0) virtualizer.scrollToIndex(revealRow);
  }, [virtualizer, revealRow, viewHeight]);
  useImperativeHandle(ref, () => ({
    scrollTo(index, align) {
      const row = rowAt(rows, index);
      if (align === 'auto') return virtualizer.scrollToIndex(row);
      // One pixel further, since a scaled display can round the position into the row above.
      virtualizer.scrollToOffset(row > 0 ? (virtualizer.measurementsCache[row]?.start ?? 0) + 1 : 0);
    },
    stepFrom: (index, key) => stepFrom(rows, index, key),
  }));

  // In a plain list the keys move the focus to the next item's control, once it is drawn.
  const [awaited, setAwaited] = useState<number>();
  useEffect(() => {
    if (awaited === undefined) return;
    const control = content.current?.querySelector<HTMLElement>(
      `[aria-posinset="${awaited + 1}"] :is(button, input)`,
    );
    control?.focus();
    if (control) setAwaited(undefined);
  });
  function moveFocus(event: KeyboardEvent): void {
    const position = (event.target as Element).closest('[aria-posinset]')?.ariaPosInSet;
    const index = position ? stepFrom(rows, Number(position) - 1, event.key) : undefined;
    if (index === undefined) return;
    event.preventDefault();
    virtualizer.scrollToIndex(rowAt(rows, index));
    setAwaited(index);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its role is a list or a listbox
    <div ref={scroller} className="virtual" role={role} onKeyDown={moveFocus} {...rest}>
      <div ref={content} style={{ height: virtualizer.getTotalSize() }}>
        {sections && topFirst !== undefined && (
          <div className="virtual-pinned" aria-hidden style={{ height: headingHeight }}>
            {sections.heading(topSection, topFirst)}
          </div>
        )}
        {sections &&
          shown
            .filter((row) => row.opensSection && row.section !== topSection)
            .map(({ section, first, top }) => (
              <div key={section} aria-hidden style={{ top, width, height: headingHeight }}>
                {sections.heading(section, first)}
              </div>
            ))}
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
  empty?: ReactNode;
}

/** Rows of one height, once they have loaded; give each the class `list-row`. */
export function VirtualList<Item>({ label, rowHeight = 58, empty, ...rest }: ListProps<Item>): ReactNode {
  // The list takes the focus, so that the keyboard can scroll it.
  return (
    <Loaded answer={rest.paged} empty={empty}>
      {() => <VirtualGrid aria-label={label} tabIndex={0} layout={{ height: () => rowHeight }} {...rest} />}
    </Loaded>
  );
}
