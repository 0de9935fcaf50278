import { useState } from 'react';
import type { Ranges } from '../../shared/ipc/call.ts';
import type { ListView } from '../../shared/ipc/decisions.ts';
import { countOf } from './ranges.ts';

export interface Selection {
  ranges: Ranges;
  count: number;
  total: number;
  chosen: { listKey: string; ranges: Ranges };
  select(ranges: Ranges): void;
}

/** A selection is a set of positions, so it is cleared when the list changes. */
export function useSelection({ listKey, count: total }: ListView): Selection {
  const [picked, setPicked] = useState<Selection['chosen']>();
  const ranges = picked?.listKey === listKey ? picked.ranges : [];
  const select = (next: Ranges): void => setPicked({ listKey, ranges: next });
  return { ranges, count: countOf(ranges), total, chosen: { listKey, ranges }, select };
}
