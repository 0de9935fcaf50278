import sharp from 'sharp';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import type { Library } from '../../src/main/sync/library.ts';
import { createMedia } from '../../src/media/create-media.ts';
import type { Destination } from '../../src/shared/library.ts';
import { commitOf, MTIME, send } from '../library/steps.ts';
import { sha256 } from './files.ts';

/** Commits a picture, with its dimensions. */
export async function store(library: Library, bytes: Uint8Array, destination: Destination, source = 'Pixel') {
  const { width, height } = await sharp(bytes).metadata();
  return send(library, bytes, commitOf(destination, { width, height, source }));
}

export const INCIDENT_ALBUM = 'N2';

const DAMAGED = [
  { name: 'IMG_20261004_163151.jpg', takenAt: '2026-10-04T16:31:51', seed: 41, stamped: true },
  { name: 'IMG_20261009_153136.jpg', takenAt: '2026-10-09T15:31:36', seed: 42, stamped: false },
];

/**
 * The damage done by a sync that takes previews for edits: each original is in the trash, and its preview
 * is live under the same name. One preview has its stamp, and the other has lost all its metadata.
 */
export async function buildIncident(library: Library) {
  const media = createMedia();
  const damage = async ({ name, takenAt, seed, stamped }: (typeof DAMAGED)[number]) => {
    const place = { kind: 'photo', album: INCIDENT_ALBUM, name, takenAt, takenOffset: null } as const;
    const original = await samplePhoto({ seed, takenAt, width: 2400, height: 1800 });
    const { photo, versionId } = await store(library, original, place);
    const stamp = {
      library: library.id,
      album: INCIDENT_ALBUM,
      photo: photo.id,
      hash: sha256(original),
      name,
      mtime: MTIME,
      phone: 'incident',
      mode: 'move',
      asset: name,
      origin: 'phone',
    } as const;
    const made = await media.preview(original, stamp, 800);
    if (!made.made) throw new Error(made.reason.code);
    const preview = stamped ? made.bytes : await sharp(made.bytes).jpeg().toBuffer();
    await store(library, preview, place);
    await library.trash(photo.id, versionId, 'replaced');
    return { name, original, preview };
  };
  try {
    return await Promise.all(DAMAGED.map(damage));
  } finally {
    await media.close();
  }
}
