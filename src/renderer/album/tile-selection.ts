import { useState } from 'react';
import type { Filter, Overview, TileSelection } from '../../shared/ipc/plans.ts';
import { ONCE, useAnswer } from '../lib/calls.ts';
import { countOf } from '../lib/ranges.ts';
import type { Selection } from '../lib/selection.ts';

/** A selection that stays with its photos when the album is checked again. */
export function useTileSelection(
  place: { phoneId: string; album: string },
  filter: Filter,
  { planId, counts }: Overview,
): Selection {
  const [picked, setPicked] = useState<TileSelection>({ planId, filter, ranges: [] });
  const isBehind = picked.planId !== planId && picked.ranges.length > 0;
  const moved = useAnswer(
    'plans.reselect',
    { ...place, selection: picked },
    { ...ONCE, enabled: isBehind },
  ).data;
  if (isBehind && moved && moved.planId !== picked.planId) setPicked(moved);
  const { ranges } = picked;
  return {
    ranges,
    count: countOf(ranges),
    total: counts[filter],
    chosen: { listKey: picked.planId, ranges },
    select: (next) => setPicked({ planId, filter, ranges: next }),
  };
}
