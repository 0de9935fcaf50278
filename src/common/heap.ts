import { setFlagsFromString } from 'node:v8';

/**
 * Or the heap grows to four times what it holds. For a run or a very long listing, and not sooner, because changing
 * any flag voids the caches that speed up a start. Other versions of V8 may not know it, and would print an error.
 */
export function tuneHeap(): void {
  if (/^1[34]\./.test(process.versions.v8)) setFlagsFromString('--heap-growing-percent=30');
}
