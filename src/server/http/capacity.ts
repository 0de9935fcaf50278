// What one server process takes on at a time. Together these bound its memory.

import type { Budget } from './fair-queue.ts';

const MIB = 1024 ** 2;

export const CONNECTIONS = 1024;
/** Requests sent on one connection without waiting for their answers. */
export const PIPELINED_REQUESTS = 8;
/** Above the 256 small files that a backup sends at once. */
export const REQUESTS_PER_DEVICE = 384;

/** A body up to this size needs no permit: Node reads as much from a connection unasked. */
export const SMALL_BODY_BYTES = 64 * 1024;

export const BUDGETS = {
  /** In bytes of request bodies. */
  uploads: { total: 48 * MIB, perDevice: 24 * MIB },
  /** Each holds a block. */
  downloads: { total: 12, perDevice: 6 },
  /** Each holds a page of photos. */
  changes: { total: 8, perDevice: 2 },
  thumbnails: { total: 8, perDevice: 4 },
  /** Work that goes on after a 202. Each counts 1, and a commit of blocks `ASSEMBLY_COST`. */
  slowWork: { total: 9, perDevice: 6 },
} as const satisfies Record<string, Budget>;

/** Copying blocks into a bucket holds several parts of the object at once. */
export const ASSEMBLY_COST = 3;

/** A transfer that moves less than this in half of `maxWaitMs` has stalled. */
export const PROGRESS_BYTES = 16 * 1024;
