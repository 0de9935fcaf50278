import type { Page } from '../../shared/ipc/call.ts';
import { versionPicture } from '../../shared/ipc/pictures.ts';
import type { Tile } from '../../shared/ipc/plans.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { Entry } from '../../shared/plan.ts';
import type { Service } from './service.ts';

/** A page of a plan's entries as tiles. Where the plan takes an original to be stored, that is checked. */
export async function tilesOf(
  { session, pictures, status }: Service,
  phoneId: string,
  page: Page<Entry>,
): Promise<Page<Tile>> {
  const engine = await session.engine();
  const storedAs = ({ difference, versionId }: Entry): string | null =>
    difference === 'both' || difference === 'library-only' ? versionId : null;
  const storage = await status.storageOf(page.items.flatMap((entry) => storedAs(entry) ?? []));
  const items = page.items.map((entry): Tile => {
    const versionId = storedAs(entry);
    const stored = versionId === null ? null : (storage.get(versionId) ?? 'unchecked');
    const picture = pictures.of(phoneId, entry, stored === 'library' || stored === 'archive');
    // A freed video's file is a still, and its original is what is shown.
    const shown = versionId && picture === versionPicture(versionId) ? engine.copy(versionId)?.photo : entry;
    return { ...entry, picture, stored, kind: mediaKindOf((shown ?? entry).name) };
  });
  return { ...page, items };
}
