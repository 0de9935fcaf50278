// Immich's albums are flat, so each has its whole path for a name: `2015/Day 1`.

import { isInAlbum, renamedAlbum } from '../../../shared/album-path.ts';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { AlbumChange, AlbumRequest } from '../../../shared/library.ts';
import { findOrCreate, listAlbums } from './albums.ts';
import type { Session } from './session.ts';

export function albumHistory({ db }: Session): AlbumChange[] {
  return db.albumChanges().flatMap(({ pending, ...change }) => (pending ? [] : change));
}

/** A merge only renames, since namesakes count as one album. So each keeps its description and its sharing. */
export function changeAlbum(session: Session, { id, from, to }: AlbumRequest): Promise<void> {
  const { api, db } = session;
  return session.withAlbumLock(async () => {
    if (from !== null && to !== null && isInAlbum(to, from))
      throw misuse(`${from} cannot be moved into itself.`, 'Choose a place outside it.');
    const history = db.albumChanges();
    const earlier = history.find((change) => change.id === id);
    if (earlier && !earlier.pending) return;

    const albums = await listAlbums(session);
    const inside = albums.filter(({ albumName }) => from !== null && isInAlbum(albumName, from));
    const inUse = to === null && inside.find(({ assetCount }) => assetCount > 0);
    if (inUse) {
      const cause = `${inUse.albumName} still holds photos in Immich that Albumen does not manage, such as other people’s.`;
      throw new AlbumenError('stale', cause, 'Remove the album in Immich.');
    }
    // Kept for a retry, in which an album that was renamed from `a/b/b` to `a/b` must not move again.
    const pending = earlier?.pending ?? inside.map((album) => ({ id: album.id, name: album.albumName }));
    const change = { id, from, to, ordinal: earlier?.ordinal ?? (history.at(-1)?.ordinal ?? 0) + 1 };
    db.putAlbumChange({ ...change, pending });

    if (from === null && to !== null) await findOrCreate(session, to);
    for (const album of pending.filter((each) => albums.some((listed) => listed.id === each.id))) {
      if (to !== null) await rename(session, album, renamedAlbum(album.name, [change]));
      else await api.deleteAlbum(album.id).then(() => db.transaction(() => db.forgetAlbum(album.id)));
    }
    db.putAlbumChange({ ...change, pending: null });
  });
}

async function rename({ api, db }: Session, old: { id: string; name: string }, name: string): Promise<void> {
  await api.renameAlbum(old.id, name);
  db.transaction(() => {
    db.putAlbum({ id: old.id, name, listedAs: null });
    for (const assetId of db.membersOf(old.id)) {
      const photo = db.photoOf(assetId)?.record;
      if (photo?.album === old.name) db.putPhoto({ ...photo, album: name });
      db.setMember(old.id, assetId, true);
    }
  });
}
