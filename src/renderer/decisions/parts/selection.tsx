import { ArrowRight, Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Chosen, ListView, Side } from '../../../shared/ipc/decisions.ts';
import { Thumbnail } from '../../components/thumbnail.tsx';

export const ROWS = { height: (): number => 64, gap: 4 };

export function allOf({ listKey, count }: ListView): Chosen {
  return { listKey, ranges: [[0, count]] };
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
