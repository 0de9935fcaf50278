import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Entry } from '../../../shared/plan.ts';
import { nameOf } from '../paths.ts';
import type { Scene } from './scene.ts';
import type { ScannedFile } from './snapshot.ts';
import type { Judged, Verdict } from './verdict.ts';

/** The diff: every scanned file, and each library photo of those albums that no file stands for. */
export function diffEntries(scene: Scene, judged: Judged[]): Entry[] {
  const { phone, index } = scene.snapshots;
  const verdicts = new Map(judged.map(({ file, verdict }) => [file, verdict]));
  scene.library.readAll();
  const entries = phone.albums.flatMap(({ album, files }) =>
    files.map((scanned) =>
      fileEntry(album, scanned.file, verdicts.get(scanned.file) ?? steadyVerdict(scene, scanned)),
    ),
  );
  const onPhone = new Set(entries.map((entry) => entry.photoId));
  const wasOnPhone = new Set([...index.deletions, ...[...scene.displaced].map((asset) => asset.identity)]);
  for (const { album, unlisted } of phone.albums) {
    if (unlisted !== null) continue;
    for (const photo of scene.photosIn(album.libraryAlbum)) {
      if (isLive(photo) && !onPhone.has(photo.id)) entries.push(photoEntry(album, photo, wasOnPhone));
    }
  }
  return entries;
}

function steadyVerdict(scene: Scene, { steadyOn, fingerprint }: ScannedFile): Verdict {
  const copy = scene.library.copy(steadyOn);
  return fingerprint?.marking
    ? { role: 'preview', difference: 'both', state: 'preview', copy }
    : { role: 'original', difference: 'both', state: 'uploaded', copy };
}

function fileEntry(album: Album, file: PhoneFile, verdict: Verdict): Entry {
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
