import type { PhoneContext } from '../context.ts';
import { volumeOf } from '../paths.ts';
import type { WholeListing } from '../phone.ts';
import type { Outside, ScannedAlbum } from '../plan/snapshot.ts';
import { toScannedFile } from './listing.ts';

const CARD_ABSENT = 'The card is not in the phone.';

/** Lists the phone outside these albums, and remembers the cards that hold pictures. */
export async function listOutside(context: PhoneContext, albums: ScannedAlbum[]): Promise<Outside> {
  const { index, phone } = context;
  const phoneId = phone.info.id;
  const largestFirst = albums.toSorted((a, b) => b.files.length - a.files.length);
  const listing = await phone.listAll({ except: new Set(largestFirst.map(({ album }) => album.path)) });
  const known = index.coverage.cards(phoneId);
  for (const path of listing.cards) {
    const holdsPictures = (): boolean => listing.files.some((file) => volumeOf(file.path) === path);
    if (!known.includes(path) && holdsPictures()) index.coverage.putCard({ phoneId, path });
  }
  return {
    ...listing,
    files: listing.files.map((file) => toScannedFile(file, listing.now)),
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
