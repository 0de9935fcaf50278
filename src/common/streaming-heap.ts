import { setFlagsFromString } from 'node:v8';

/**
 * V8 collects the whole heap for every 32 MB or so of buffers that pass through, which takes an eighth of a
 * backup's processor time. This flag lets buffers die young. It waits for a run, because changing any flag
 * voids the caches that speed up a start. Other versions of V8 may not know it, and would print an error.
 */
export function tuneHeapForStreaming(): void {
  if (/^1[34]\./.test(process.versions.v8)) setFlagsFromString('--external-memory-accounted-in-global-limit');
}
