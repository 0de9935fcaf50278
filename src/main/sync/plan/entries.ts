import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Entry } from '../../../shared/plan.ts';
import { sentenceOf } from '../../../shared/reasons.ts';
import { isEmptyPin } from '../empty-pins.ts';
import { folderOf, nameOf } from '../paths.ts';
import { classifyWaiting } from './classify.ts';
import { isUnreadablePicture } from './coverage.ts';
import type { Lookup } from './lookup.ts';
import type { ScannedFile } from './snapshot.ts';
import type { Classified, FileStatus } from './status.ts';

/** The diff: every scanned file, and each library photo of those albums that has no file. */
export function diffEntries(lookup: Lookup, classified: Classified[]): Entry[] {
  const { phone, index } = lookup.snapshots;
  const statuses = new Map(classified.map(({ file, status }) => [file, status]));
  lookup.library.readAll();
  const entries = phone.albums.flatMap(({ album, files }) =>
    files.map((scanned) =>
      fileEntry(album, scanned.file, statuses.get(scanned.file) ?? unchangedStatus(lookup, scanned)),
    ),
  );
  for (const { album, left } of phone.albums) {
    for (const { path, because } of left.filter(isUnreadablePicture)) {
      const status = classifyWaiting(lookup, path, because);
      entries.push({ ...fileEntry(album, { path, size: 0, mtime: 0, ctime: 0 }, status), file: null });
    }
  }
  const onPhone = new Set(entries.map((entry) => entry.photoId));
  const wasOnPhone = new Set([...index.deletions, ...[...lookup.displaced].map((asset) => asset.identity)]);
  for (const { album, unlisted } of phone.albums) {
    if (unlisted !== null) continue;
    for (const photo of lookup.photosIn(album.libraryAlbum)) {
      if (isLive(photo) && !onPhone.has(photo.id)) entries.push(photoEntry(album, photo, wasOnPhone));
    }
  }
  return entries;
}

function unchangedStatus(lookup: Lookup, { unchangedVersion, fingerprint }: ScannedFile): FileStatus {
  const copy = lookup.library.copy(unchangedVersion);
  return fingerprint?.marking
    ? { role: 'preview', difference: 'both', state: 'preview', copy }
    : { role: 'original', difference: 'both', state: 'uploaded', copy };
}

function fileEntry(album: Album, file: PhoneFile, status: FileStatus): Entry {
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
