import { AlbumenError } from '../../../shared/errors.ts';
import type { Asset } from './answers.ts';

export const PAGE_SIZE = 1000;

/** Every bound is inclusive. */
export interface Filter {
  id?: string;
  albumIds?: [string];
  takenAfter?: Date;
  takenBefore?: Date;
  createdAfter?: Date;
  createdBefore?: Date;
  updatedAfter?: Date;
  trashedAfter?: Date;
  trashedBefore?: Date;
  withDeleted?: boolean;
}

type FetchPage = (filter: Filter, page: number) => Promise<{ items: Asset[]; more: boolean }>;

const END_OF_TIME = Date.UTC(9999, 0);

/**
 * Version 2 orders by capture time alone, so where a page ends among equal times it repeats some assets and
 * skips as many. Each time that had a repeat is listed again.
 */
export async function* listAll(filter: Filter, fetchPage: FetchPage): AsyncIterable<Asset[]> {
  const repeats = yield* pages(filter, fetchPage);
  for (const time of new Set(repeats.map(({ fileCreatedAt }) => fileCreatedAt))) {
    const tied = { ...filter, takenAfter: new Date(time), takenBefore: new Date(time + 1) };
    yield* uploadedBetween(tied, fetchPage, 0, END_OF_TIME);
  }
}

/** Returns the assets that came twice. */
async function* pages(filter: Filter, fetchPage: FetchPage): AsyncGenerator<Asset[], Asset[]> {
  const seen = new Set<string>();
  const repeats: Asset[] = [];
  for (let page = 1; ; page++) {
    const { items, more } = await fetchPage(filter, page);
    repeats.push(...items.filter(({ id }) => seen.has(id)));
    for (const { id } of items) seen.add(id);
    yield items;
    if (!more) return repeats;
  }
}

/** Splits the span of upload times until each part fits in one page. */
async function* uploadedBetween(
  tied: Filter,
  fetchPage: FetchPage,
  from: number,
  to: number,
): AsyncIterable<Asset[]> {
  const filter = { ...tied, createdAfter: new Date(from), createdBefore: new Date(to) };
  if (to - from <= 1) {
    const repeats = yield* pages(filter, fetchPage);
    // An external library adds its files thousands at a time, and they are no backup anyway.
    if (repeats.every(({ libraryId }) => libraryId)) return;
    throw new AlbumenError(
      'library-unavailable',
      `Immich cannot list all its photos: over ${PAGE_SIZE} have the very same times, and its pages skip some.`,
      'Update Immich to version 3, or give some of them another date.',
    );
  }
  const { items, more } = await fetchPage(filter, 1);
  if (!more) return yield items;
  const median = items.map(({ createdAt }) => createdAt ?? 0).sort((a, b) => a - b)[items.length >> 1] ?? 0;
  const middle = Math.min(Math.max(median, from + 1), to - 1);
  yield* uploadedBetween(tied, fetchPage, from, middle);
  yield* uploadedBetween(tied, fetchPage, middle, to);
}
