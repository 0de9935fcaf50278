import './queue.css';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import type { Row, Side } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { RowText } from '../../components/row-text.tsx';
import { Loaded, Loading } from '../../components/states.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { VirtualGrid } from '../../components/virtual.tsx';
import { clamp } from '../../lib/clamp.ts';
import { formatNumber } from '../../lib/format.ts';
import { type ItemOf, type Paged, type PagedName, usePaged } from '../../lib/paged.ts';

const RAIL = { gap: 8, height: (): number => 52 };

export interface Queue<Item> {
  rows: Paged<Item>;
  index: number;
  /** The row at `index`. Once it is answered and leaves the list, the next takes its place. */
  current: Item | undefined;
  select(index: number): void;
}

export function useQueue<Name extends PagedName>(
  ...asked: Parameters<typeof usePaged<Name>>
): Queue<ItemOf<Name>> {
  const rows = usePaged<Name>(...asked);
  // The current row stays loaded however far the list is scrolled.
  const { at, show } = usePaged<Name>(...asked);
  const [wanted, select] = useState(0);
  const index = clamp(wanted, 0, (rows.data ?? 0) - 1);
  useEffect(() => show(index, index), [show, index]);
  return { rows, index, current: at(index), select };
}

interface Summary {
  side: Side;
  title: string;
  detail: string;
}

interface QueueProps<Item> {
  label: string;
  queue: Queue<Item>;
  /** A row's picture and text in the list. */
  summary(item: Item): Summary;
  /** The rows have numbers of their own, so their position is not shown. */
  numbered?: boolean;
  empty?: ReactNode;
  children(item: Item): ReactNode;
}

/** Items to review one at a time: the current one in full, beside a list if there are several. */
export function QueueView<Item extends Row>({ empty, children, ...rail }: QueueProps<Item>): ReactNode {
  const { rows, current } = rail.queue;
  const content = (total: number): ReactNode => (
    <div className="queue">
      {total > 1 && <Rail {...rail} />}
      <section className="queue-current" aria-label={current && rail.summary(current).title}>
        {current ? children(current) : <Loading />}
      </section>
    </div>
  );
  return <Loaded answer={rows}>{(total) => (total === 0 ? empty : content(total))}</Loaded>;
}

function Rail<Item>({ label, queue, summary, numbered }: Omit<QueueProps<Item>, 'children'>): ReactNode {
  const id = useId();
  const { rows, index, select } = queue;
  const total = rows.data ?? 0;

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8, Home: -total, End: total }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    select(clamp(index + step, 0, total - 1));
  }

  return (
    <div className="queue-rail">
      <VirtualGrid
        paged={rows}
        layout={RAIL}
        role="listbox"
        aria-label={label}
        aria-activedescendant={`${id}-${index}`}
        tabIndex={0}
        reveal={index}
        onKeyDown={onKeyDown}
        cell={(position) => ({
          id: `${id}-${position}`,
          role: 'option',
          'aria-selected': position === index,
          'data-active': position === index,
          onClick: () => select(position),
        })}
      >
        {(item) => <RailRow {...summary(item)} />}
      </VirtualGrid>
      {!numbered && (
        <p className="soft small figure">
          {formatNumber(index + 1)} of {formatNumber(total)}
        </p>
      )}
    </div>
  );
}

function RailRow({ side, title, detail }: Summary): ReactNode {
  return (
    <div className="queue-row" title={`${title}\n${detail}`}>
      <Thumbnail picture={side.picture} name={side.name} />
      <RowText name={title} detail={detail} />
    </div>
  );
}

export function Heading({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <header className="decision-heading">
      <h2 className="clip selectable" title={title}>
        {title}
      </h2>
      <p className="soft selectable">{children}</p>
    </header>
  );
}

/** Ignores a held key and the second half of a double click, which would answer for the next photo unseen. */
export function AnswerButton({ onClick, ...rest }: ComponentProps<typeof Button>): ReactNode {
  return (
    <Button
      {...rest}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      onClick={(event) => event.detail < 2 && onClick?.(event)}
    />
  );
}
