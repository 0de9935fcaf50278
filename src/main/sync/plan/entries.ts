import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Entry } from '../../../shared/plan.ts';
import { sentenceOf } from '../../../shared/reasons.ts';
import { isEmptyPin } from '../empty-pins.ts';
import { once } from '../once.ts';
import { folderOf, nameOf } from '../paths.ts';
import { classifyWaiting } from './classify.ts';
import { isUnreadablePicture } from './coverage.ts';
import type { Lookup } from './lookup.ts';
import { type ScannedFile, unchangedContentOf } from './snapshot.ts';
import type { Classified, FileStatus } from './status.ts';

/** The diff: every scanned file, and each library photo of those albums that has no file. */
export function diffEntries(lookup: Lookup, classified: Classified[]): Entry[] {
  const { phone, index } = lookup.snapshots;
  const statuses = new Map(classified.map(({ file, status }) => [file, status]));
  const entries = phone.albums.flatMap(({ album, files }) =>
    files.map((scanned) => {
      const status = statuses.get(scanned.file);
      return status ? fileEntry(album, scanned.file, status) : unchangedEntry(album, scanned);
    }),
  );
  for (const { album, left } of phone.albums) {
    for (const { path, because } of left.filter(isUnreadablePicture)) {
      const status = classifyWaiting(lookup, path, because);
      entries.push({ ...fileEntry(album, { path, size: 0, mtime: 0, ctime: 0 }, status), file: null });
    }
  }
  const onPhone = once(
    () =>
      new Set(entries.flatMap(({ difference, photoId }) => (difference === 'library-only' ? [] : photoId))),
  );
  const wasOnPhone = new Set([...index.deletions, ...[...lookup.displaced].map((asset) => asset.identity)]);
  for (const { album, unlisted } of phone.albums) {
    if (unlisted !== null) continue;
    for (const photo of lookup.otherPhotosIn(album.libraryAlbum)) {
      if (isLive(photo) && !onPhone().has(photo.id)) entries.push(photoEntry(album, photo, wasOnPhone));
    }
  }
  return entries;
}

function unchangedEntry(album: Album, scanned: ScannedFile): Entry {
  const { identity, sha256, photoId = null } = unchangedContentOf(scanned) ?? {};
  const entry = fileEntry(album, scanned.file, {
    difference: 'both',
    state: identity === sha256 ? 'uploaded' : 'preview',
  });
  entry.photoId = photoId;
  entry.versionId = scanned.unchangedVersion;
  return entry;
}

function fileEntry(
  album: Album,
  file: PhoneFile,
  status: Pick<FileStatus, 'difference' | 'state' | 'copy' | 'note'>,
): Entry {
  return {
    id: file.path,
    album: album.path,
    name: nameOf(file.path),
    size: file.size,
    mtime: file.mtime,
    difference: status.difference,
    state: status.state,
    file,
    photoId: status.copy?.photo.id ?? null,
    versionId: status.copy?.version.id ?? null,
    note: status.note ? sentenceOf(status.note, album.phoneId) : null,
  };
}

function photoEntry(album: Album, photo: Photo, wasOnPhone: Set<string>): Entry {
  const { id: versionId, size, mtime, sha256, pins } = headOf(photo);
  const freedFrom = pins.find(
    (pin) => isEmptyPin(pin) && pin.phoneId === album.phoneId && folderOf(pin.path) === album.path,
  )?.path;
  return {
    id: photo.id,
    album: album.path,
    name: photo.name,
    size,
    mtime,
    difference: 'library-only',
    state: null,
    file: null,
    photoId: photo.id,
    versionId,
    note: wasOnPhone.has(sha256) ? sentenceOf({ code: 'left-album' }, album.phoneId) : null,
    ...(freedFrom && { freedFrom, note: sentenceOf({ code: 'raw-freed' }) }),
  };
}
