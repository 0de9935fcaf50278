import type { PhoneContext } from '../context.ts';
import { folderOf, isPicture, volumeOf } from '../paths.ts';
import type { WholeListing } from '../phone.ts';
import type { Outside, ScannedAlbum } from '../plan/snapshot.ts';
import { toScannedFile } from './listing.ts';

const CARD_ABSENT = 'The card is not in the phone.';

/** What the listing has outside these albums. Remembers the cards that hold pictures. */
export function outsideOf(
  context: PhoneContext,
  listing: WholeListing,
  albums: ScannedAlbum[],
  oddPictures: ReadonlySet<string>,
): Outside {
  const { index, phone } = context;
  const phoneId = phone.info.id;
  const known = index.coverage.cards(phoneId);
  for (const card of listing.cards) {
    const holdsPictures = (): boolean =>
      listing.files.some(({ path }) => volumeOf(path) === card && isPicture(path));
    if (!known.includes(card) && holdsPictures()) index.coverage.putCard({ phoneId, path: card });
  }
  const linked = new Set(albums.map(({ album }) => album.path));
  const isOutside = ({ path }: { path: string }): boolean =>
    !linked.has(folderOf(path)) && (isPicture(path) || oddPictures.has(path));
  return {
    ...listing,
    files: listing.files.filter(isOutside).map((file) => toScannedFile(file, listing.now)),
    unreadable: listing.unreadable.filter(isOutside),
    unlisted: unlistedIn(context, listing),
  };
}

/** What the listing could not look into, with the cards that this phone is known to have and that are absent. */
export function unlistedIn(
  { index, phone }: Pick<PhoneContext, 'index' | 'phone'>,
  listing: WholeListing,
): WholeListing['unlisted'] {
  if (listing.unlisted.some(({ path }) => path === '.')) return listing.unlisted;
  const linked = index.albums.of(phone.info.id).map(({ path }) => volumeOf(path));
  const absent = [...new Set([...index.coverage.cards(phone.info.id), ...linked])].filter(
    (card) => card !== '' && !listing.cards.includes(card),
  );
  return [...listing.unlisted, ...absent.map((path) => ({ path, reason: CARD_ABSENT }))];
}
