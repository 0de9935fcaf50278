import type { Ranges } from '../../shared/ipc/call.ts';

type Range = Ranges[number];

export function includes(ranges: Ranges, index: number): boolean {
  return ranges.some(([start, end]) => start <= index && index < end);
}

export function countOf(ranges: Ranges): number {
  return ranges.reduce((sum, [start, end]) => sum + end - start, 0);
}

/** Both rows and all between, in either order. */
export function spanning(one: number, other: number): Ranges {
  return [[Math.min(one, other), Math.max(one, other) + 1]];
}

function without(ranges: Ranges, [from, to]: Range): Ranges {
  return ranges
    .flatMap(
      ([start, end]): Ranges => [
        [start, Math.min(end, from)],
        [Math.max(start, to), end],
      ],
    )
    .filter(([start, end]) => start < end);
}

export function covers(ranges: Ranges, range: Range): boolean {
  return countOf(ranges) - countOf(without(ranges, range)) === countOf([range]);
}

/** Adds every row of the range, or takes them all out if all were in. */
export function toggled(ranges: Ranges, range: Range): Ranges {
  const others = without(ranges, range);
  return covers(ranges, range) ? others : [...others, range];
}
