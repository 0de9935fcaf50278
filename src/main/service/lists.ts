import type { Ranges, Tally } from '../../shared/ipc/call.ts';

export function tally(items: readonly { size: number }[]): Tally {
  return { count: items.length, size: items.reduce((sum, item) => sum + item.size, 0) };
}

/** In the list's order, each once. */
export function pickRanges<Item>(items: readonly Item[], ranges: Ranges): Item[] {
  const picked = new Uint8Array(items.length);
  for (const [start, end] of ranges) picked.fill(1, start, end);
  return items.filter((_item, index) => picked[index]);
}

export function rangesOf<Item>(items: readonly Item[], isPicked: (item: Item) => boolean): Ranges {
  const ranges: Ranges = [];
  for (const [index, item] of items.entries()) {
    if (!isPicked(item)) continue;
    const last = ranges.at(-1);
    if (last?.[1] === index) last[1]++;
    else ranges.push([index, index + 1]);
  }
  return ranges;
}
