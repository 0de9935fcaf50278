import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { readJson } from '../../common/json.ts';
import { ALBUMS_MODES, type AlbumsMode } from '../../shared/albums-mode.ts';
import type { Volume } from '../disk/volume.ts';

// The mode is kept in the library, so that every process which opens the folder does the same with it.

const fileSchema = z.object({ mode: z.enum(ALBUMS_MODES) });

/** A file that is missing or cannot be understood means the mode that risks nothing. */
export function readMode(volume: Volume): AlbumsMode {
  return readJson(volume.path('albums.json'), fileSchema)?.mode ?? 'protected';
}

export async function writeMode(volume: Volume, mode: AlbumsMode): Promise<void> {
  volume.assertPresent();
  await writeFileAtomic(volume.path('albums.json'), `${JSON.stringify({ mode })}\n`).catch(volume.rethrow);
}
