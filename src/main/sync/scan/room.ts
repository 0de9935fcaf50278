import type { PlanRequest } from '../../../shared/plan.ts';
import type { PhoneContext } from '../context.ts';
import { endsRun } from '../failures.ts';
import { volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';
import type { Room, ScannedAlbum } from '../plan/snapshot.ts';

/** The free space that the request or the phone's standing rule asks for, and what the albums' volumes have. */
export async function measureRoom(
  { index, phone }: PhoneContext,
  request: PlanRequest,
  albums: ScannedAlbum[],
): Promise<Room | undefined> {
  const standing = request.goal === 'sync' ? index.choices.of(phone.info.id).keepFree : null;
  const target = request.goal === 'offload' ? request.untilFree : standing;
  if (!target) return undefined;
  const folders = albums.filter(({ unlisted }) => unlisted === null).map(({ album }) => album.path);
  return { target, free: await freeByVolume(phone, folders) };
}

/** Null for a volume that does not say. */
export async function freeByVolume(phone: Phone, paths: string[]): Promise<Room['free']> {
  const free = new Map<string, number | null>();
  for (const volume of new Set(paths.map(volumeOf))) {
    const bytes = await phone.freeSpace(volume || '.').catch((error: unknown) => {
      if (endsRun(error)) throw error;
      return null;
    });
    free.set(volume, bytes);
  }
  return free;
}
