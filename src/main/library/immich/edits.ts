import { isUnapproved, type Photo } from '../../../shared/photo.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import * as rules from '../../../store/core/rules.ts';
import { stale, versionOf } from '../../../store/core/workspace.ts';
import type { LibraryCatalogue, LibraryContent, LibraryInfo } from '../../sync/library.ts';
import { addToAlbum, albumsNamed, albumsWith, removeFromAlbums } from './albums.ts';
import { applyToImmich } from './apply.ts';
import { reread } from './read.ts';
import { refreshAssets } from './refresh.ts';
import { requirePhoto, requirePhotoOf, type Session, save } from './session.ts';

type Rule = (photo: PhotoRecord) => PhotoRecord;
type Edits = Omit<LibraryCatalogue, keyof LibraryInfo | 'changes'> & Pick<LibraryContent, 'discard'>;

/** The photo as Immich has it at this moment. A Live Photo's video stands or falls with its stills. */
export async function refreshPhoto(session: Session, { id, versions }: PhotoRecord): Promise<PhotoRecord> {
  const stills = versions.flatMap((version) => session.db.stillsOf(version.id));
  await refreshAssets(
    session,
    [...versions, ...stills].map((asset) => asset.id),
  );
  return requirePhoto(session, id);
}

/** Applies one of the store's rules to Immich first, and then to the local database. */
async function applyRule(session: Session, known: PhotoRecord, rule: Rule): Promise<Photo> {
  const before = await refreshPhoto(session, known);
  const after = rule(before);
  const isDiscarding = versionOf(after, before.versionId).trashReason === 'mismatched';
  const isHeir = ({ id, state }: VersionRecord): boolean =>
    id !== before.versionId &&
    (state === 'current' ? !isDiscarding : state === 'conflict' && isUnapproved(versionOf(before, id)));
  const asked = await applyToImmich(session, before, after, after.versions.filter(isHeir));
  const photo = session.db.transaction(() => save(session, rule(requirePhoto(session, known.id))));
  if (asked) await refreshPhoto(session, before);
  return photo;
}

async function liveHead(session: Session, photoId: string): Promise<string> {
  const photo = await refreshPhoto(session, requirePhoto(session, photoId));
  if (versionOf(photo, photo.versionId).state !== 'current') throw stale(`${photo.name} is in the trash.`);
  return photo.versionId;
}

/** The video of a Live Photo is shown in these, without being a member. */
function albumsOfStills({ db }: Session, videoId: string): string[] {
  return db
    .stillsOf(videoId)
    .flatMap(({ id, status }) => (status === 'live' && db.photoOf(id)?.albums) || []);
}

async function leave(session: Session, photoId: string, albums: string[]): Promise<boolean> {
  const { versionId } = requirePhoto(session, photoId);
  const holding = (await albumsWith(session, versionId)).map(({ id }) => id);
  const left = albumsNamed(session, albums).filter((id) => holding.includes(id));
  const staysWithStill = albumsOfStills(session, versionId).some((name) => !albums.includes(name));
  if (left.length === holding.length && !staysWithStill) return false;
  await removeFromAlbums(session, left, versionId);
  return true;
}

/** Tries the rule first, so that a stale request downloads nothing. */
async function rereadFor(session: Session, versionId: string, rule: Rule): Promise<PhotoRecord> {
  const photo = await refreshPhoto(session, requirePhotoOf(session, versionId));
  rule(photo);
  await reread(session, versionId);
  return photo;
}

/** The library's calls that change a photo's albums or versions. */
export function editsOf(session: Session): Edits {
  const { api, db, sources } = session;
  return {
    async join(photoId, album) {
      await addToAlbum(session, album, await liveHead(session, photoId));
    },

    leave: (photoId, albums) => leave(session, photoId, albums),

    /** Only the album changes: Immich cannot rename an asset. */
    async move(photoId, from, to) {
      const assetId = await liveHead(session, photoId);
      if (from.album === to.album) return;
      const names = (await albumsWith(session, assetId)).map(({ albumName }) => albumName);
      names.push(...albumsOfStills(session, assetId));
      if (!names.includes(from.album) && !names.includes(to.album))
        throw stale(`${from.name} has left ${from.album}.`);
      await addToAlbum(session, to.album, assetId);
      db.transaction(() => db.putPhoto({ ...requirePhoto(session, photoId), album: to.album }));
      await leave(session, photoId, [from.album]);
    },

    async pin(versionId, added, { live }) {
      await applyRule(session, requirePhotoOf(session, versionId), (photo) =>
        rules.pin(photo, versionId, added, live),
      );
    },

    async unpin(versionId, key) {
      db.transaction(() => {
        const row = db.photoOf(versionId);
        if (row) db.putPhoto(rules.unpin(row.record, versionId, key));
      });
    },

    async trash(photoId, versionId, reason) {
      const now = sources.now();
      await applyRule(session, requirePhoto(session, photoId), (photo) =>
        rules.trash(photo, versionId, reason, now),
      );
    },

    async retire(versionId, reason) {
      const now = sources.now();
      await applyRule(session, requirePhotoOf(session, versionId), (photo) =>
        rules.retire(photo, versionId, reason, now),
      );
    },

    async discard(versionId) {
      const known = requirePhotoOf(session, versionId);
      if (!db.asset(versionId)?.sentHere) return;
      const rule: Rule = (photo) => rules.discard(photo, versionId, sources.now());
      if (await api.hasTrash()) await applyRule(session, known, rule);
      // With no trash the bad upload stays in Immich, in no album, and is never taken for a backup.
      else db.transaction(() => db.putPhoto(rule(requirePhotoOf(session, versionId))));
    },

    async promote(versionId, headId) {
      const rule: Rule = (photo) => rules.promote(photo, versionId, headId);
      return applyRule(session, await rereadFor(session, versionId, rule), rule);
    },

    async approve(versionId) {
      const now = sources.now();
      const hasTrash = await api.hasTrash();
      const rule: Rule = (photo) => {
        const approved = rules.approve(photo, versionId, now);
        // With no trash, the base stays as history.
        return hasTrash || approved.versionId === photo.versionId
          ? approved
          : rules.promote(photo, versionId, photo.versionId);
      };
      return applyRule(session, await rereadFor(session, versionId, rule), rule);
    },

    async setDeclined(versionId, declined) {
      await applyRule(session, requirePhotoOf(session, versionId), (photo) =>
        rules.setDeclined(photo, versionId, declined),
      );
    },

    async separate(versionId) {
      const rule: Rule = (photo) => rules.separate(photo, versionId);
      const known = await rereadFor(session, versionId, rule);
      const version = versionOf(known, versionId);
      // As a rival, it is out of the trash and out of the photo's stack.
      const versions = known.versions.map((each) =>
        each === version ? { ...each, ...rules.OUT_OF_TRASH, state: 'conflict' as const } : each,
      );
      await applyToImmich(session, known, { ...known, versions });
      // An edit is in no album until it is approved.
      if (isUnapproved({ state: version.returnsAs ?? version.state }))
        await addToAlbum(session, known.album, versionId);
      const photo = db.transaction(() => {
        const [before, row] = [requirePhotoOf(session, versionId), db.asset(versionId)];
        const rest = rule(before);
        if (rest === before || !row) return save(session, before);
        const made = rules.newPhoto(sources.newId(), before, versionOf(before, versionId));
        db.putPhoto(rest);
        db.putAsset({ ...row, photoId: made.id });
        return save(session, { ...made, separatedWith: versionId });
      });
      await refreshAssets(session, [versionId]);
      return photo;
    },
  };
}
