// Which albums a photo is in, and its name in each. These rules are of the same kind as those in rules.ts.

import { renamedAlbum } from '../../shared/album-path.ts';
import type { Place } from '../../shared/library.ts';
import { entriesOf, nameIn, placed } from '../../shared/photo.ts';
import type { PhotoRecord } from './records.ts';
import { stale, versionOf } from './workspace.ts';

function requireLive(photo: PhotoRecord): void {
  if (versionOf(photo, photo.versionId).state !== 'current') throw stale(`${photo.name} is in the trash.`);
}

function withEntries({ alsoIn, ...photo }: PhotoRecord, entries: readonly Place[]): PhotoRecord {
  return { ...photo, ...placed(entries) };
}

/** Changes one entry. Where the photo is already in the other album, it keeps its name there. */
export function move(photo: PhotoRecord, from: Place, to: Place): PhotoRecord {
  requireLive(photo);
  const [here, there] = [nameIn(photo, from.album), nameIn(photo, to.album)];
  if (there === to.name && (here === undefined || from.album === to.album)) return photo;
  if (here !== from.name) {
    const now = here === undefined ? `${photo.album}/${photo.name}` : `${from.album}/${here}`;
    throw stale(`${from.name} has since become ${now}.`);
  }
  const target = { album: to.album, name: from.album === to.album ? to.name : (there ?? to.name) };
  return withEntries(
    photo,
    entriesOf(photo).map((entry) => (entry.album === from.album ? target : entry)),
  );
}

export function join(photo: PhotoRecord, album: string, name = photo.name): PhotoRecord {
  requireLive(photo);
  if (nameIn(photo, album) !== undefined) return photo;
  return withEntries(photo, [...entriesOf(photo), { album, name }]);
}

/** Null if no other album holds it. */
export function leave(photo: PhotoRecord, albums: readonly string[]): PhotoRecord | null {
  const entries = entriesOf(photo);
  const kept = entries.filter(({ album }) => !albums.includes(album));
  if (kept.length === 0) return null;
  return kept.length === entries.length ? photo : withEntries(photo, kept);
}

export function renameAlbum(photo: PhotoRecord, from: string, to: string): PhotoRecord {
  return withEntries(
    photo,
    entriesOf(photo).map(({ album, name }) => ({ album: renamedAlbum(album, [{ from, to }]), name })),
  );
}
