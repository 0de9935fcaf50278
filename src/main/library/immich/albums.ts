import pMap from 'p-map';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Album } from './answers.ts';
import { recordListed, refreshAssets } from './refresh.ts';
import { isRefusal } from './refusals.ts';
import { CALLS_AT_ONCE, type Session } from './session.ts';

/**
 * Lists the members of each changed album. The count is compared too, since a removal leaves `updatedAt` as
 * it was. Unless `thorough`, an album is skipped if Albumen's own changes explain its count.
 */
export async function refreshAlbums(session: Session, thorough: boolean): Promise<void> {
  const { db } = session;
  const albums = await session.withAlbumLock(() => listAlbums(session));
  const known = new Map(db.albums().map((album) => [album.id, album.listedAs]));
  const relist = async (album: Album): Promise<void> => {
    const listedAs = stampOf(album);
    if (known.get(album.id) === listedAs) return;
    if (!thorough && known.get(album.id) && db.countLiveIn(album.id) === album.assetCount) return;
    await listMembers(session, album.id);
    db.putAlbum({ id: album.id, name: album.albumName, listedAs });
  };
  await pMap(albums, (album) => relist(album).catch(retryIfDeleted), { concurrency: 4 });
}

function stampOf({ albumName, updatedAt, assetCount }: Album): string {
  return JSON.stringify([albumName, updatedAt, assetCount]);
}

function retryIfDeleted(error: unknown): never {
  if (!isRefusal(error, 400)) throw error;
  throw new AlbumenError('transient', `An album could not be used: ${error.message}`, 'Try again.', {
    cause: error,
  });
}

export async function listAlbums({ api, db }: Session): Promise<Album[]> {
  const albums = await api.ownAlbums();
  db.transaction(() => {
    const known = new Map(db.albums().map((album) => [album.id, album.name]));
    for (const { id, albumName: name } of albums) {
      if (known.get(id) !== name) db.putAlbum({ id, name, listedAs: null });
      known.delete(id);
    }
    for (const id of known.keys()) db.forgetAlbum(id);
  });
  return albums;
}

async function listMembers(session: Session, albumId: string): Promise<void> {
  const { api, db } = session;
  const unseen = new Set(db.membersOf(albumId));
  for await (const page of api.assetsIn(albumId)) {
    db.transaction(() => {
      for (const { id } of recordListed(session, page)) {
        db.setMember(albumId, id, true);
        unseen.delete(id);
      }
    });
  }
  // A trashed asset is hidden from its albums, and returns to them.
  const isLive = (id: string): boolean => db.asset(id)?.status === 'live';
  await refreshAssets(session, [...unseen].filter(isLive));
  await pMap([...unseen].filter(isLive), (id) => albumsWith(session, id), { concurrency: CALLS_AT_ONCE });
}

/** Asks Immich, and records the answer. Includes albums that others share. */
export async function albumsWith({ api, db }: Session, assetId: string): Promise<Album[]> {
  const albums = await api.albumsWith(assetId);
  db.transaction(() => {
    const holding = new Set(albums.map(({ id }) => id));
    for (const id of db.albumsOf(assetId)) if (!holding.has(id)) db.setMember(id, assetId, false);
    for (const { id } of db.albums()) if (holding.has(id)) db.setMember(id, assetId, true);
  });
  return albums;
}

/** The user's own albums with any of these names. Names can repeat. */
export function albumsNamed({ db }: Session, names: string[]): string[] {
  return db.albums().flatMap(({ id, name }) => (names.includes(name) ? [id] : []));
}

export async function addToAlbum(session: Session, name: string, assetId: string): Promise<void> {
  const { api, db, withAlbumLock } = session;
  const namesakes = albumsNamed(session, [name]);
  const holding = db.albumsOf(assetId).find((id) => namesakes.includes(id));
  const albumId = holding ?? (await withAlbumLock(() => findOrCreate(session, name)));
  try {
    await api.addToAlbum(albumId, assetId);
  } catch (error) {
    if (isRefusal(error, 400)) await withAlbumLock(() => listAlbums(session));
    retryIfDeleted(error);
  }
  db.transaction(() => db.setMember(albumId, assetId, true));
}

export async function removeFromAlbums(
  { api, db }: Session,
  albumIds: string[],
  assetId: string,
): Promise<void> {
  for (const albumId of albumIds) {
    await api.removeFromAlbum(albumId, assetId);
    db.transaction(() => db.setMember(albumId, assetId, false));
  }
}

export async function findOrCreate(session: Session, name: string): Promise<string> {
  // An earlier try may have made it, and lost the reply.
  if (albumsNamed(session, [name]).length === 0) await listAlbums(session);
  const [known] = albumsNamed(session, [name]).sort();
  if (known) return known;
  const album = await session.api.createAlbum(name);
  session.db.putAlbum({ id: album.id, name, listedAs: stampOf(album) });
  return album.id;
}
