import type { TrashItem } from '../../../shared/decisions.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import { type Copy, headOf, isLive, type Version } from '../../../shared/photo.ts';
import type { Catalogue } from '../catalogue.ts';
import type { Context } from '../context.ts';
import type { Engine } from '../engine.ts';
import { withRetries } from '../failures.ts';
import { WHY_TRASHED } from '../wording.ts';
import { findPairs } from './pairs.ts';
import { findPhoto, revive } from './versions.ts';

export function isLastCopy(version: Version): boolean {
  return version.state === 'trashed' && version.pins.length > 0;
}

export function trashOf(context: Context): Engine['trash'] {
  const { library, follower, sources } = context;
  const list = async (): Promise<TrashItem[]> => trashItems(await follower.refresh());
  return {
    list,
    lastCopies: async () => (await list()).filter((item) => item.lastCopy),
    async displaced(items) {
      const pairs = await findPairs(context, new Set(items.map(({ version }) => version.id)));
      const originals = new Set(pairs.map(({ original }) => original.version.id));
      return items.filter(({ lastCopy, version }) => !lastCopy && originals.has(version.id));
    },
    async put(photoId) {
      const photo = findPhoto(await follower.refresh(), photoId);
      if (isLive(photo))
        await withRetries(sources, () => library.trash(photo.id, photo.versionId, 'deleted'));
    },
    restore: async (id) => revive(context, findTrashed(await follower.refresh(), id)),
    empty: (items) => withRetries(sources, () => library.purge(items.map((item) => item.version.id))),
  };
}

function trashItems(catalogue: Catalogue): TrashItem[] {
  const items: TrashItem[] = [];
  for (const { photo, version } of catalogue.inState('trashed')) {
    if (!version.trash) continue;
    const id = version.id === photo.versionId ? photo.id : version.id;
    items.push({ id, photo, version, why: WHY_TRASHED[version.trash.reason], lastCopy: isLastCopy(version) });
  }
  const trashedAt = (item: TrashItem): number => item.version.trash?.trashedAt ?? 0;
  return items.sort((a, b) => trashedAt(b) - trashedAt(a) || a.photo.name.localeCompare(b.photo.name));
}

/** An item that came back with another is as good as found, so that restoring many never trips. */
function findTrashed(catalogue: Catalogue, id: string): Copy {
  const photo = catalogue.photo(id);
  const copy = photo ? { photo, version: headOf(photo) } : catalogue.copy(id);
  if (copy && copy.version.state !== 'purged') return copy;
  const cause = copy ? `${copy.photo.name} has been emptied from the trash.` : `The trash has no item ${id}.`;
  throw new AlbumenError('misuse', cause, 'Choose an item from the list of the trash.');
}
