import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // Or V8 collects the whole heap for every 25 MB of buffers, which takes a quarter of a backup's processor time.
  // Large buffers must then come from `Buffer.alloc`: those of `allocUnsafe` pile up by the hundred megabytes.
  '--external-memory-accounted-in-global-limit',
  // Or the heap grows to four times what it holds.
  '--heap-growing-percent=30',
];

/**
 * For a run or a very long listing. Not sooner, because changing any flag voids the caches that speed up a start.
 * Other versions of V8 may not know these, and would print an error.
 */
export function tuneHeap(): void {
  if (/^1[34]\./.test(process.versions.v8)) for (const flag of FLAGS) setFlagsFromString(flag);
}
