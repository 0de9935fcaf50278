import { ArrowRight, Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Ranges } from '../../../shared/ipc/call.ts';
import type { Chosen, ListView, Side } from '../../../shared/ipc/decisions.ts';
import { Button, IconButton } from '../../components/button.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { formatNumber } from '../../lib/format.ts';
import { countOf } from '../../lib/ranges.ts';

export const ROWS = { height: (): number => 64, gap: 4 };

export interface Selection {
  ranges: Ranges;
  count: number;
  total: number;
  chosen: Chosen;
  select(ranges: Ranges): void;
}

export function allOf({ listKey, count }: ListView): Chosen {
  return { listKey, ranges: [[0, count]] };
}

/** Positions mean nothing in another list, so a selection ends with its own. */
export function useSelection({ listKey, count: total }: ListView): Selection {
  const [picked, setPicked] = useState<{ listKey: string; ranges: Ranges }>();
  const ranges = picked?.listKey === listKey ? picked.ranges : [];
  const select = (next: Ranges): void => setPicked({ listKey, ranges: next });
  return { ranges, count: countOf(ranges), total, chosen: { listKey, ranges }, select };
}

interface SelectionBarProps {
  selection: Selection;
  /** Shown while nothing is selected. */
  summary: string;
  children: ReactNode;
}

export function SelectionBar({ selection, summary, children }: SelectionBarProps): ReactNode {
  const { count, total, select } = selection;
  return (
    <footer className="action-bar selection-bar row">
      {count > 0 && <IconButton icon={X} size="small" label="Clear selection" onClick={() => select([])} />}
      <span role="status" className="figure">
        {count > 0 ? <strong>{formatNumber(count)} selected</strong> : summary}
      </span>
      {count < total && (
        <Button variant="quiet" size="small" onClick={() => select([[0, total]])}>
          Select all
        </Button>
      )}
      <span className="grow" />
      {children}
    </footer>
  );
}

/** The start of a selectable `list-row`. */
export function Tick(): ReactNode {
  return (
    <span className="tick" data-toggles>
      <Check />
    </span>
  );
}

export function Swap({ from, to }: { from: Side; to: Side }): ReactNode {
  return (
    <span className="swap">
      <Thumbnail picture={from.picture} name={from.name} />
      <ArrowRight />
      <Thumbnail picture={to.picture} name={to.name} />
    </span>
  );
}
