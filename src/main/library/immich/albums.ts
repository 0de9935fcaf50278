import pMap from 'p-map';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Album } from './answers.ts';
import { confirm, observe } from './refresh.ts';
import { isRefusal } from './refusals.ts';
import { CALLS_AT_ONCE, type Session } from './session.ts';

/**
 * Lists again each album that has changed. `updatedAt` misses a removal, and the count does not.
 * Unless `thorough`, a count that Albumen's own changes account for spares a large album its listing.
 */
export async function followAlbums(session: Session, thorough: boolean): Promise<void> {
  const { notes } = session;
  const albums = await session.inAlbumTurn(() => listAlbums(session));
  const known = new Map(notes.albums().map((album) => [album.id, album.listedAs]));
  const relist = async (album: Album): Promise<void> => {
    const listedAs = JSON.stringify([album.albumName, album.updatedAt, album.assetCount]);
    if (known.get(album.id) === listedAs) return;
    if (!thorough && known.get(album.id) && notes.countLiveIn(album.id) === album.assetCount) return;
    await listMembers(session, album.id);
    notes.putAlbum({ id: album.id, name: album.albumName, listedAs });
  };
  await pMap(albums, (album) => relist(album).catch(retryIfDeleted), { concurrency: 4 });
}

function retryIfDeleted(error: unknown): never {
  if (!isRefusal(error, 400)) throw error;
  throw new AlbumenError('transient', `An album could not be used: ${error.message}`, 'Try again.', {
    cause: error,
  });
}

async function listAlbums({ api, notes }: Session): Promise<Album[]> {
  const albums = await api.ownAlbums();
  notes.transaction(() => {
    const known = new Map(notes.albums().map((album) => [album.id, album.name]));
    for (const { id, albumName: name } of albums) {
      if (known.get(id) !== name) notes.putAlbum({ id, name, listedAs: null });
      known.delete(id);
    }
    for (const id of known.keys()) notes.forgetAlbum(id);
  });
  return albums;
}

async function listMembers(session: Session, albumId: string): Promise<void> {
  const { api, notes } = session;
  const unseen = new Set(notes.membersOf(albumId));
  for await (const page of api.assetsIn(albumId)) {
    notes.transaction(() => {
      for (const { id } of observe(session, page)) {
        notes.setMember(albumId, id, true);
        unseen.delete(id);
      }
    });
  }
  // A trashed asset is hidden from its albums, and returns to them.
  const isLive = (id: string): boolean => notes.asset(id)?.status === 'live';
  await confirm(session, [...unseen].filter(isLive));
  await pMap([...unseen].filter(isLive), (id) => albumsWith(session, id), { concurrency: CALLS_AT_ONCE });
}

/** Asks Immich, and notes the answer. Includes albums that others share. */
export async function albumsWith({ api, notes }: Session, assetId: string): Promise<Album[]> {
  const albums = await api.albumsWith(assetId);
  notes.transaction(() => {
    const holding = new Set(albums.map(({ id }) => id));
    for (const id of notes.albumsOf(assetId)) if (!holding.has(id)) notes.setMember(id, assetId, false);
    for (const { id } of notes.albums()) if (holding.has(id)) notes.setMember(id, assetId, true);
  });
  return albums;
}

/** The user's own albums with any of these names. Names can repeat. */
export function albumsNamed({ notes }: Session, names: string[]): string[] {
  return notes.albums().flatMap(({ id, name }) => (names.includes(name) ? [id] : []));
}

export async function addToAlbum(session: Session, name: string, assetId: string): Promise<void> {
  const { api, notes, inAlbumTurn } = session;
  const namesakes = albumsNamed(session, [name]);
  const holding = notes.albumsOf(assetId).find((id) => namesakes.includes(id));
  const albumId = holding ?? (await inAlbumTurn(() => findOrCreate(session, name)));
  try {
    await api.addToAlbum(albumId, assetId);
  } catch (error) {
    if (isRefusal(error, 400)) await inAlbumTurn(() => listAlbums(session));
    retryIfDeleted(error);
  }
  notes.transaction(() => notes.setMember(albumId, assetId, true));
}

export async function removeFromAlbums(
  { api, notes }: Session,
  albumIds: string[],
  assetId: string,
): Promise<void> {
  for (const albumId of albumIds) {
    await api.removeFromAlbum(albumId, assetId);
    notes.transaction(() => notes.setMember(albumId, assetId, false));
  }
}

async function findOrCreate(session: Session, name: string): Promise<string> {
  // An earlier try may have made it, and lost the reply.
  if (albumsNamed(session, [name]).length === 0) await listAlbums(session);
  const [known] = albumsNamed(session, [name]).sort();
  if (known) return known;
  const { id } = await session.api.createAlbum(name);
  session.notes.putAlbum({ id, name, listedAs: null });
  return id;
}
