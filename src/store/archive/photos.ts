// What an archive's files mean for the library's records.

import { basename } from 'node:path';
import { captureTimeOf, editTimeOf } from '../../media/capture-time.ts';
import type { Facts } from '../../media/media.ts';
import { MAX_ALBUM_LENGTH } from '../../shared/album-path.ts';
import type { ArchiveEntry } from '../../shared/archives.ts';
import { isDeleted, nameIn, type Place } from '../../shared/photo.ts';
import { leave, move } from '../core/entries.ts';
import type { ArchivedVersion, PhotoRecord, VersionRecord } from '../core/records.ts';
import { amend, OUT_OF_TRASH, promote } from '../core/rules.ts';
import type { Records } from '../core/stores.ts';
import type { Workspace } from '../core/workspace.ts';
import type { FileKey } from './inventory.ts';
import type { FileStats } from './reading.ts';

export type Hashed = FileStats & { sha256: string; facts: Facts };

export interface Holder {
  photo: PhotoRecord;
  version: VersionRecord;
}

/** A change of metadata moves a file's size by less than this. */
const METADATA_BYTES = 8192;

export function nameOf({ location }: ArchiveEntry): string {
  return basename(location).normalize() || 'Archive';
}

/** In NFC, so that a folder is one album whichever system wrote its name. */
export function placeOf(archive: ArchiveEntry, { folder, name }: Pick<FileKey, 'folder' | 'name'>): Place {
  const path = [archive.album, folder].filter(Boolean).join('/') || nameOf(archive);
  return { album: path.normalize().slice(0, MAX_ALBUM_LENGTH).toWellFormed(), name: name.normalize() };
}

export function versionFor(
  workspace: Workspace,
  archive: ArchiveEntry,
  name: string,
  file: Hashed,
): VersionRecord {
  const { sha256, size, facts } = file;
  const mtime = Math.floor(file.mtime / 1000);
  return {
    ...OUT_OF_TRASH,
    id: workspace.sources.newId(),
    state: 'current',
    baseId: null,
    sha256,
    size,
    mtime,
    width: facts.width,
    height: facts.height,
    ...captureTimeOf(facts.captured, name, mtime),
    createdAt: Math.floor(workspace.sources.now()),
    source: nameOf(archive),
    damaged: false,
    pins: [],
    archived: true,
  };
}

/** Every version with this content, a photo's head first and deleted ones last. */
export async function holdersOf(records: Records, sha256: string): Promise<Holder[]> {
  const rank = ({ version }: Holder): number =>
    version.state === 'current' ? 0 : isDeleted(version) ? 2 : 1;
  return (await records.photosWith(sha256))
    .flatMap((photo) =>
      photo.versions.filter((each) => each.sha256 === sha256).map((version) => ({ photo, version })),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * Whether a file with its content is that version. A photo that a person deleted from an archive's albums stays
 * deleted. One deleted elsewhere says nothing of the archive's file.
 */
export function standsFor({ version }: Holder): boolean {
  return !isDeleted(version) || (version.archived === true && version.trashReason !== 'withdrawn');
}

/** Another picture under the old name, rather than an edit: it has another date, and more than that differs. */
export function isUnrelated(before: VersionRecord, { facts, size }: Hashed): boolean {
  const captured = editTimeOf(facts);
  return !!captured && captured.takenAt !== before.takenAt && Math.abs(size - before.size) > METADATA_BYTES;
}

/** The photo once its file at `from` is gone, and its files are at `places`. It never loses its last album. */
export function without(photo: PhotoRecord, from: Place, places: readonly Place[]): PhotoRecord {
  if (nameIn(photo, from.album) !== from.name) return photo;
  const beside = places.filter(({ album }) => album === from.album);
  const to = beside.find(({ name }) => name === from.name) ?? beside[0];
  return to ? move(photo, from, to) : (leave(photo, [from.album]) ?? photo);
}

/** Gives up a version that has no bytes in the library. If it was the head, the newest of the rest is. */
export function withdraw(photo: PhotoRecord, versionId: string, now: number): PhotoRecord {
  const others = photo.versions.filter(({ id, state }) => id !== versionId && state !== 'purged');
  let rest = photo;
  if (photo.versionId === versionId) {
    const kept = others.filter((version) => !isDeleted(version));
    const head = kept.findLast(({ damaged }) => !damaged) ?? kept.at(-1);
    rest = head
      ? promote(photo, head.id, versionId)
      : { ...photo, versionId: others.at(-1)?.id ?? versionId };
  }
  const trash = { trashReason: 'withdrawn', trashedAt: Math.floor(now), returnsAs: null } as const;
  return amend(rest, versionId, { ...trash, state: 'purged', damaged: false });
}

/** Those that the library has no copy of, and that are not purged: the lost ones, or the others. */
export async function* archivedVersions(
  { metadata }: Workspace,
  damaged: boolean,
): AsyncIterable<ArchivedVersion> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const start: string = after;
    const page = await metadata.read((records) => records.archivedVersions(start, damaged));
    yield* page;
    after = page.at(-1)?.id;
  }
}
