import { photosIn } from '../../../shared/arranging.ts';
import { extensionOf, isRaw, mediaKindOf } from '../../../shared/media-kind.ts';
import { MOMENT, shotOf, timeBetween } from '../../../shared/pairs.ts';
import { entriesOf, type Photo } from '../../../shared/photo.ts';

/** One tile of the window: a photo, with the raw file or the clip that was taken with it. */
export interface Item extends Photo {
  companions?: Photo[];
}

/** By each one's id: the photos that show as one item, the one on the tile first. */
export type Groups = Map<string, Photo[]>;

const SECOND = 1000;
/** A clip may be dated in UTC, and every zone is a multiple of this away from that. */
const ZONE_STEP = 900 * SECOND;
const FARTHEST_ZONE = 14 * 3600 * SECOND;

export function groupsAmong(photos: readonly Photo[]): Groups {
  const groups: Groups = new Map();
  const waiting = Map.groupBy(
    photos.filter(({ name }) => isRaw(name) || isClip(name)).flatMap(keyed),
    ({ key }) => key,
  );
  if (waiting.size === 0) return groups;
  for (const still of photos.filter(({ name }) => mediaKindOf(name) === 'photo' && !isRaw(name))) {
    const namesakes = new Set(
      keyed(still).flatMap(({ key }) => waiting.get(key)?.map(({ photo }) => photo) ?? []),
    );
    const companions = [...namesakes].filter(
      (other) => !groups.has(other.id) && areOfOneMoment(still, other),
    );
    if (companions.length === 0) continue;
    const group = [still, ...companions];
    for (const { id } of group) groups.set(id, group);
  }
  return groups;
}

/** Each group once, under the first of its photos that the list has. */
export function itemsOf(photos: Photo[], groups: Groups): Item[] {
  if (groups.size === 0) return photos;
  const listed = new Set(photos.map(({ id }) => id));
  return photos.flatMap((photo) => {
    const shown = groups.get(photo.id)?.find(({ id }) => listed.has(id));
    return !shown || shown.id === photo.id ? itemOf(photo, groups) : [];
  });
}

/** Its companions have their entry in its album first, so that an export puts them side by side. */
export function itemOf(photo: Photo, groups: Groups): Item {
  const others = groups.get(photo.id)?.filter(({ id }) => id !== photo.id);
  return others
    ? { ...photo, companions: others.map((each) => photosIn([each], photo.album)[0] ?? each) }
    : photo;
}

export function photosOf({ companions = [], ...photo }: Item): Photo[] {
  return [photo, ...companions];
}

function isClip(name: string): boolean {
  return ['mov', 'mp4'].includes(extensionOf(name));
}

function keyed(photo: Photo): { key: string; photo: Photo }[] {
  return entriesOf(photo).map(({ album, name }) => ({ key: `${album}/${shotOf(name)}`, photo }));
}

function areOfOneMoment(still: Photo, other: Photo): boolean {
  const gap = timeBetween(still, other);
  if (!isClip(other.name)) return gap <= MOMENT;
  return gap <= FARTHEST_ZONE + MOMENT && (gap + MOMENT) % ZONE_STEP <= 2 * MOMENT;
}
