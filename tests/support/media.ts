import { createMedia } from '../../src/media/create-media.ts';
import type { Media } from '../../src/media/media.ts';

const byZone = new Map<string | undefined, Media>();

/** A worker keeps the time zone that it started in, and tests change it. */
function inThisZone() {
  const { TZ } = process.env;
  if (!byZone.has(TZ)) byZone.set(TZ, createMedia());
  return byZone.get(TZ);
}

const methods = Object.keys(inThisZone()).filter((name) => name !== 'makesPosters');

/** The real one, for all the test files of a process. It is never closed: its idle workers end with the process. */
export const media = {
  ...Object.fromEntries(methods.map((name) => [name, (...args) => inThisZone()[name](...args)])),
  get makesPosters() {
    return inThisZone().makesPosters;
  },
} as Media;
