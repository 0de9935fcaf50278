import type { Ranges } from '../../shared/ipc/call.ts';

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

export function toggled(ranges: Ranges, index: number): Ranges {
  if (!includes(ranges, index)) return [...ranges, [index, index + 1]];
  return ranges
    .flatMap(
      ([start, end]): Ranges => [
        [start, Math.min(end, index)],
        [Math.max(start, index + 1), end],
      ],
    )
    .filter(([start, end]) => start < end);
}
