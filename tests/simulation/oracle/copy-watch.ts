import type { MemoryCopy } from '../../support/memory-copy.ts';
import { LIBRARY_DISK } from '../../support/memory-copy-list.ts';

/** How many disks, besides the library's, are plugged in and have these very bytes. */
export function disksHolding(copies: readonly MemoryCopy[], digest: string) {
  const holding = copies.filter((copy) => !copy.away && copy.contents().has(digest));
  return new Set(holding.map(({ device }) => device).filter((device) => device !== LIBRARY_DISK)).size;
}
