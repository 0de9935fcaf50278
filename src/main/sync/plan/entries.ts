import type { Album } from '../../../shared/phone.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Entry } from '../../../shared/plan.ts';
import { nameOf } from '../paths.ts';
import type { Scene } from './scene.ts';
import type { Judged } from './verdict.ts';

/** The diff: every scanned file, and each library photo of those albums that no file stands for. */
export function diffEntries(scene: Scene, judged: Judged[], photosByAlbum: Map<string, Photo[]>): Entry[] {
  const entries = judged.map(fileEntry);
  const onPhone = new Set(entries.map((entry) => entry.photoId));
  const { phone, index } = scene.snapshots;
  const wasOnPhone = new Set([...index.deletions, ...[...scene.displaced].map((asset) => asset.identity)]);
  for (const { album, unlisted } of phone.albums) {
    if (unlisted !== null) continue;
    for (const photo of photosByAlbum.get(album.libraryAlbum) ?? []) {
      if (isLive(photo) && !onPhone.has(photo.id)) entries.push(photoEntry(album, photo, wasOnPhone));
    }
  }
  return entries;
}

function fileEntry({ album, file, verdict }: Judged): Entry {
  return {
    id: file.path,
    album: album.path,
    name: nameOf(file.path),
    size: file.size,
    mtime: file.mtime,
    difference: verdict.difference,
    state: verdict.state,
    file,
    photoId: verdict.copy?.photo.id ?? null,
    versionId: verdict.copy?.version.id ?? null,
    note: verdict.note ?? null,
  };
}

function photoEntry(album: Album, photo: Photo, wasOnPhone: Set<string>): Entry {
  const { id: versionId, size, mtime, sha256 } = headOf(photo);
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
    note: wasOnPhone.has(sha256) ? 'No longer in this album on the phone.' : null,
  };
}
