// How a photo moves between states. Each rule is pure, throws `stale` if its precondition is false, and
// returns the very record it was given if its work is already done.

import { isFromComputer } from '../../shared/albums-folder.ts';
import { AlbumenError } from '../../shared/errors.ts';
import {
  type CaptureTime,
  entriesOf,
  isUnapproved,
  type Pin,
  type Placed,
  placed,
  type TrashReason,
  type UnapprovedState,
} from '../../shared/photo.ts';
import type { PhotoRecord, VersionRecord } from './records.ts';
import { stale, storedVersionOf, versionOf } from './workspace.ts';

export type PinKey = Pick<Pin, 'phoneId' | 'previewSha256'>;

export const OUT_OF_TRASH = { trashReason: null, trashedAt: null, returnsAs: null } as const;

function isLive(photo: PhotoRecord): boolean {
  return versionOf(photo, photo.versionId).state === 'current';
}

function isDeleted(version: VersionRecord): boolean {
  return version.trashReason !== null;
}

function isSamePin(one: PinKey, other: PinKey): boolean {
  return one.phoneId === other.phoneId && one.previewSha256 === other.previewSha256;
}

export function amend(photo: PhotoRecord, versionId: string, patch: Partial<VersionRecord>): PhotoRecord {
  const versions = photo.versions.map((each) => (each.id === versionId ? { ...each, ...patch } : each));
  return { ...photo, versions };
}

function trashed(trashReason: TrashReason, trashedAt: number): Partial<VersionRecord> {
  return { state: 'trashed', trashReason, trashedAt, returnsAs: null };
}

function hasEdit({ name }: PhotoRecord): AlbumenError {
  return new AlbumenError(
    'stale',
    `${name} has a stored edit that is not approved, and may be the only copy of that edit.`,
    'Answer the edit first, under Replacements or with: albumen edits',
  );
}

function trashAll(photo: PhotoRecord, reason: TrashReason, now: number): PhotoRecord {
  const versions = photo.versions.map((version): VersionRecord => {
    const { state } = version;
    if (state === 'trashed' || state === 'purged') return version;
    const returnsAs = state === 'current' ? 'previous' : state;
    return { ...version, ...trashed(reason, now), returnsAs };
  });
  return { ...photo, versions };
}

/** Makes a version current, and brings back whatever went to the trash along with the photo. */
function makeCurrent(photo: PhotoRecord, versionId: string): PhotoRecord {
  const versions = photo.versions.map((version): VersionRecord => {
    if (version.id === versionId) return { ...version, ...OUT_OF_TRASH, state: 'current' };
    if (version.state === 'current') return { ...version, state: 'previous' };
    return version.returnsAs ? { ...version, ...OUT_OF_TRASH, state: version.returnsAs } : version;
  });
  return { ...photo, versionId, versions, restores: photo.restores + (isLive(photo) ? 0 : 1) };
}

export function newPhoto(id: string, place: Placed, first: VersionRecord): PhotoRecord {
  const versions = [{ ...first, ...OUT_OF_TRASH, state: 'current', baseId: null } as const];
  return { id, ...placed(entriesOf(place)), versionId: first.id, restores: 0, separatedWith: null, versions };
}

/**
 * An edit of a trashed photo brings the photo back, since a conflict in the trash would go unseen and
 * then be purged. If its head cannot come back, the edit has no rival and is current.
 */
export function addVersion(photo: PhotoRecord, version: VersionRecord): PhotoRecord {
  const head = versionOf(photo, photo.versionId);
  const hasRival = head.state === 'current' ? head.id !== version.baseId : head.returnsAs !== null;
  const versions = [...photo.versions, { ...version, state: 'conflict' } as const];
  return makeCurrent({ ...photo, versions }, hasRival ? head.id : version.id);
}

/** Stores an edit and leaves the head as it is. Like `addVersion`, it brings a trashed photo back. */
export function addEdit(photo: PhotoRecord, version: VersionRecord, state: UnapprovedState): PhotoRecord {
  const added = addVersion(photo, { ...version, baseId: null });
  const isHead = added.versionId === version.id;
  return amend(added, version.id, { baseId: version.baseId, state: isHead ? 'current' : state });
}

/**
 * Makes an edit current and retires its base in one step, so that no interruption comes between the two.
 * If the base is no longer current, the edit is in conflict instead.
 */
export function approve(photo: PhotoRecord, versionId: string, now: number): PhotoRecord {
  const version = versionOf(photo, versionId);
  if (isDeleted(version)) throw stale(`That edit of ${photo.name} has been deleted in the library.`);
  if (!isUnapproved(version)) return photo;
  if (version.baseId !== photo.versionId) return amend(photo, versionId, { state: 'conflict' });
  // Phones still hold the original of an edit that was made on the computer, so it stays in the history.
  if (isFromComputer(version)) return makeCurrent(photo, versionId);
  return retire(makeCurrent(photo, versionId), photo.versionId, 'replaced', now);
}

export function setDeclined(photo: PhotoRecord, versionId: string, declined: boolean): PhotoRecord {
  const version = versionOf(photo, versionId);
  if (!isUnapproved(version)) throw stale(`That version of ${photo.name} is not waiting for an answer.`);
  const state = declined ? 'declined' : 'waiting';
  return version.state === state ? photo : amend(photo, versionId, { state });
}

/** Edits that took the photo's date take the new one too. */
export function redate(photo: PhotoRecord, from: CaptureTime, to: CaptureTime): PhotoRecord {
  const has = (version: CaptureTime, time: CaptureTime): boolean =>
    version.takenAt === time.takenAt && version.takenOffset === time.takenOffset;
  const head = versionOf(photo, photo.versionId);
  if (has(head, to)) return photo;
  if (!has(head, from)) throw stale(`The date of ${photo.name} has been changed since.`);
  const { takenAt, takenOffset } = to;
  const versions = photo.versions.map((each) => (has(each, from) ? { ...each, takenAt, takenOffset } : each));
  return { ...photo, versions };
}

export function pin(photo: PhotoRecord, versionId: string, added: Pin, live: boolean): PhotoRecord {
  const { state, damaged, pins } = storedVersionOf(photo, versionId);
  if (live && state !== 'current') throw stale(`That version of ${photo.name} is no longer current.`);
  if (live && damaged) throw stale(`The library's copy of ${photo.name} is damaged.`);
  const { phoneId, path, previewSha256, previewSize } = added;
  const known = pins.find((each) => isSamePin(each, added));
  if (known?.path === path && known.previewSize === previewSize) return photo;
  const others = pins.filter((each) => each !== known);
  return amend(photo, versionId, { pins: [...others, { phoneId, path, previewSha256, previewSize }] });
}

export function unpin(photo: PhotoRecord, versionId: string, key: PinKey): PhotoRecord {
  const { pins } = versionOf(photo, versionId);
  const kept = pins.filter((each) => !isSamePin(each, key));
  return kept.length === pins.length ? photo : amend(photo, versionId, { pins: kept });
}

export function trash(photo: PhotoRecord, versionId: string, reason: TrashReason, now: number): PhotoRecord {
  if (photo.versionId !== versionId) throw stale(`${photo.name} has another version now.`);
  if (!isLive(photo)) return photo;
  if (reason === 'vanished') {
    if (photo.versions.some(({ pins }) => pins.length > 0)) {
      throw stale(`A phone holds only a preview of ${photo.name}.`);
    }
    if (photo.versions.some(({ state }) => state === 'conflict')) {
      throw stale(`${photo.name} has a conflict to settle.`);
    }
  }
  // An edit may be nowhere else, so it goes along only if a person has both declined it and deleted the photo.
  if (
    photo.versions.some(({ state }) => state === 'waiting' || (state === 'declined' && reason !== 'deleted'))
  ) {
    throw hasEdit(photo);
  }
  return trashAll(photo, reason, now);
}

export function retire(photo: PhotoRecord, versionId: string, reason: TrashReason, now: number): PhotoRecord {
  const version = versionOf(photo, versionId);
  if (version.state === 'current') throw stale(`That version of ${photo.name} is the current one.`);
  if (isDeleted(version)) return photo;
  if (isUnapproved(version)) throw hasEdit(photo);
  // While an archive has its file, second copies are to keep it too.
  const isNeeded = version.pins.length > 0 || (version.archived && !version.damaged);
  if (!isNeeded) return amend(photo, versionId, trashed(reason, now));
  return version.state === 'previous' ? photo : amend(photo, versionId, { state: 'previous' });
}

/** The nearest version this one descends from that is fit to be current. */
function soundBaseOf(photo: PhotoRecord, version: VersionRecord): VersionRecord | undefined {
  const base = photo.versions.find(({ id }) => id === version.baseId);
  const unfit = base?.state === 'purged' || base?.trashReason === 'mismatched';
  return base && unfit ? soundBaseOf(photo, base) : base;
}

export function discard(photo: PhotoRecord, versionId: string, now: number): PhotoRecord {
  const version = versionOf(photo, versionId);
  if (version.state === 'purged' || (version.trashReason === 'mismatched' && !version.returnsAs))
    return photo;
  let rest = photo;
  if (photo.versionId === versionId) {
    const base = soundBaseOf(photo, version);
    if (!base) rest = trashAll(photo, 'mismatched', now);
    else rest = isLive(photo) ? makeCurrent(photo, base.id) : { ...photo, versionId: base.id };
  }
  return amend(rest, versionId, trashed('mismatched', now));
}

export function promote(photo: PhotoRecord, versionId: string, headId: string): PhotoRecord {
  if (storedVersionOf(photo, versionId).state === 'current') return photo;
  if (photo.versionId !== headId) throw stale(`${photo.name} has another version now.`);
  return makeCurrent(photo, versionId);
}

/** The photo without the version. */
export function separate(photo: PhotoRecord, versionId: string): PhotoRecord {
  const version = storedVersionOf(photo, versionId);
  if (photo.versionId !== versionId) {
    return { ...photo, versions: photo.versions.filter((each) => each !== version) };
  }
  if (photo.separatedWith === versionId && version.state === 'current') return photo;
  throw stale(`That version is ${photo.name} itself.`);
}

export function purge(photo: PhotoRecord, versionId: string): PhotoRecord {
  const { state, pins } = versionOf(photo, versionId);
  if (state !== 'trashed' || pins.length > 0) return photo;
  return amend(photo, versionId, { state: 'purged', returnsAs: null, damaged: false });
}

/** The library has just been given this version's bytes, whole. */
export function setStored(photo: PhotoRecord, versionId: string): PhotoRecord {
  if (!versionOf(photo, versionId).archived) return setDamaged(photo, versionId, false);
  const stored = ({ archived, ...version }: VersionRecord): VersionRecord => ({ ...version, damaged: false });
  return { ...photo, versions: photo.versions.map((each) => (each.id === versionId ? stored(each) : each)) };
}

export function setDamaged(photo: PhotoRecord, versionId: string, damaged: boolean): PhotoRecord {
  return versionOf(photo, versionId).damaged === damaged ? photo : amend(photo, versionId, { damaged });
}
