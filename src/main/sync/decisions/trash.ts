import type { Overrides, TrashForecast, TrashItem } from '../../../shared/decisions.ts';
import { misuse } from '../../../shared/errors.ts';
import type { EmptiedTrash } from '../../../shared/library.ts';
import { type Copy, headOf, isEarlier, isLive, type Version } from '../../../shared/photo.ts';
import { EARLIER_KEPT, WHY_TRASHED } from '../../../shared/reasons.ts';
import { guardTrash } from '../../../store/core/trash-guard.ts';
import type { Catalogue } from '../catalogue.ts';
import type { Context } from '../context.ts';
import type { Emptied, Engine } from '../engine.ts';
import { withRetries } from '../failures.ts';
import { endPins, pinsOf } from '../pins.ts';
import { formerPaths } from './former-paths.ts';
import { storedFilesOf } from './stored-files.ts';
import { findPhoto, revert, revive } from './versions.ts';

export function isLastCopy(version: Version): boolean {
  return version.state === 'trashed' && version.pins.length > 0;
}

export function trashOf(context: Context): Engine['trash'] {
  const { library, follower, sources } = context;
  const list = async (): Promise<TrashItem[]> => trashItems(await follower.refresh());
  return {
    list,
    lastCopies: async () => (await list()).filter((item) => item.lastCopy),
    forecast: (items) => forecast(context, items),
    async overdue() {
      const isOverdue = ({ version }: TrashItem): boolean =>
        (version.trash?.expiresAt ?? Infinity) <= sources.now();
      return forecast(context, library.capabilities.purges ? (await list()).filter(isOverdue) : []);
    },
    async put(photoId) {
      const photo = findPhoto(await follower.refresh(), photoId);
      if (isLive(photo))
        await withRetries(sources, () => library.trash(photo.id, photo.versionId, 'deleted'));
    },
    async restore(id, as) {
      const copy = findTrashed(await follower.refresh(), id);
      if (as !== 'current' || copy.version.id === copy.photo.versionId) return revive(context, copy);
      const photo = await revert(context, copy.version.id);
      return revive(context, { photo, version: headOf(photo) });
    },
    formerPaths: (phone, photoIds) => formerPaths(context, phone, photoIds),
    empty: (shown, overrides = {}) => empty(context, shown, overrides),
  };
}

async function forecast(context: Context, items: readonly TrashItem[]): Promise<TrashForecast> {
  const sorted: TrashForecast = { going: [], lastCopies: [], displaced: [], unchecked: [] };
  if (items.length === 0) return sorted;
  const copies = [...(await context.follower.refresh()).copies()];
  const spared = await guardTrash(storedFilesOf(context), copies, new Set(items.map(versionIdOf)));
  for (const item of items) {
    const sparing = spared.get(item.version.id);
    if (sparing) sorted[sparing.kind].push({ ...item, ...sparing });
    else sorted[item.lastCopy ? 'lastCopies' : 'going'].push(item);
  }
  return sorted;
}

async function empty(context: Context, shown: TrashForecast, overrides: Overrides): Promise<Emptied> {
  // A file can go missing while a person reads the forecast. An override covers only what they were shown.
  const now = await forecast(context, shown.going);
  const going = [
    ...now.going,
    ...(overrides.includeDisplaced ? shown.displaced : []),
    ...(overrides.includeUnchecked ? shown.unchecked : []),
  ];
  const overridden = overrides.includeLastCopies ? shown.lastCopies : [];
  const emptied = await purge(context, going, overridden);
  return {
    ...emptied,
    spared: emptied.spared + shown.lastCopies.length - overridden.length,
    displaced: now.displaced.length + (overrides.includeDisplaced ? 0 : shown.displaced.length),
    unchecked: now.unchecked.length + (overrides.includeUnchecked ? 0 : shown.unchecked.length),
  };
}

/** Ends only the pins that were shown, of what is still in the trash, and puts them back if the purge fails. */
async function purge(context: Context, going: TrashItem[], lastCopies: TrashItem[]): Promise<EmptiedTrash> {
  const { library, follower, sources } = context;
  const catalogue = lastCopies.length > 0 ? await follower.refresh() : follower.catalogue;
  const pins = lastCopies
    .filter(({ version }) => catalogue.copy(version.id)?.version.state === 'trashed')
    .flatMap(pinsOf);
  try {
    await endPins(context, pins);
    return await withRetries(sources, () => library.purge([...going, ...lastCopies].map(versionIdOf)));
  } catch (error) {
    // A pin that cannot be put back now is put back by the phone's next sync.
    for (const { version, pin } of pins) await library.pin(version.id, pin, { live: false }).catch(() => {});
    throw error;
  }
}

function versionIdOf({ version }: TrashItem): string {
  return version.id;
}

function trashItems(catalogue: Catalogue): TrashItem[] {
  const items: TrashItem[] = [];
  for (const { photo, version } of catalogue.inState('trashed')) {
    if (!version.trash) continue;
    const id = version.id === photo.versionId ? photo.id : version.id;
    const { reason } = version.trash;
    const why =
      reason === 'replaced' && isEarlier(photo, headOf(photo), version) ? EARLIER_KEPT : WHY_TRASHED[reason];
    items.push({ id, photo, version, why, lastCopy: isLastCopy(version) });
  }
  const trashedAt = (item: TrashItem): number => item.version.trash?.trashedAt ?? 0;
  return items.sort((a, b) => trashedAt(b) - trashedAt(a) || a.photo.name.localeCompare(b.photo.name));
}

/** An item that was restored with another still counts as found, so that restoring many does not fail. */
function findTrashed(catalogue: Catalogue, id: string): Copy {
  const photo = catalogue.photo(id);
  const copy = photo ? { photo, version: headOf(photo) } : catalogue.copy(id);
  if (copy && copy.version.state !== 'purged') return copy;
  const cause = copy ? `${copy.photo.name} has been emptied from the trash.` : `The trash has no item ${id}.`;
  throw misuse(cause, 'Choose an item from the list of the trash.');
}
