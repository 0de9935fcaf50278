// A raw file that is freed beside its JPEG twin leaves no preview. An empty pin is then the only record of it: a pin
// of no size, at the raw file's own path. It lasts until the file is back there, whatever becomes of the twin.

import { hash } from 'node:crypto';
import type { Pin } from '../../shared/photo.ts';

/** Pins are told apart by their previews' hashes, so each path has one that no file has. */
export function emptyPin(phoneId: string, path: string): Pin {
  return { phoneId, path, previewSha256: hash('sha256', `albumen:nothing-left:${path}`), previewSize: 0 };
}

export function isEmptyPin({ previewSize }: Pin): boolean {
  return previewSize === 0;
}
