// Pure functions that turn Immich's assets into photo records.

import { hash } from 'node:crypto';
import { isoSeconds, parseOffset } from '../../../media/capture-time.ts';
import {
  type CaptureTime,
  isUnapproved,
  sha1Only,
  type TrashReason,
  type Version,
} from '../../../shared/photo.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { amend, OUT_OF_TRASH } from '../../../store/core/rules.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Asset } from './answers.ts';
import type { AssetRow } from './schema.ts';

/** The `source` of a version that did not come through Albumen on this computer. */
export const FROM_IMMICH = 'Immich';

/** A version as the local database has it. */
export type LocalVersion = VersionRecord & Pick<Version, 'locked'>;

const MINUTE = 60_000;
const QUARTER_TURNS = ['5', '6', '7', '8', '90', '-90'];

/** Whether its file lies in an external library, whose checksums are of the path. With no sign either way, it may. */
export function isExternal({ libraryId, originalPath, checksum }: Asset): boolean {
  if (libraryId !== undefined) return libraryId !== null;
  return originalPath === undefined || checksum === hash('sha1', `path:${originalPath}`);
}

/** The video that Immich cuts out of an Android motion photo. The photo's own file holds it too. */
export function isExtracted({ visibility, originalPath = '' }: Asset): boolean {
  return visibility === 'hidden' && /\/encoded-video\/.*-MP\.mp4$/.test(originalPath);
}

/** Until then its dates are only those that came with the upload. */
export function hasBeenRead({ exifInfo }: Asset): boolean {
  return Boolean(exifInfo?.dateTimeOriginal);
}

/** With no offset, it is in this computer's zone. */
export function instantOf({ takenAt, takenOffset }: CaptureTime): Date {
  return new Date(takenAt + (takenOffset ?? ''));
}

/** By the wall clock or by the instant, since a file may give only one of them. */
export function isDated(asset: Asset, time: CaptureTime): boolean {
  return (
    isoSeconds(asset.localDateTime) === time.takenAt ||
    isoSeconds(asset.fileCreatedAt) === isoSeconds(instantOf(time).getTime())
  );
}

/** Given only an instant, Immich would show a file with no date of its own in the server's zone. */
export function sidecarFor({ takenAt, takenOffset }: CaptureTime): string {
  return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:exif="http://ns.adobe.com/exif/1.0/">
<exif:DateTimeOriginal>${takenAt}${takenOffset ?? ''}</exif:DateTimeOriginal>
</rdf:Description></rdf:RDF></x:xmpmeta>`;
}

export function versionFrom(asset: Asset): VersionRecord {
  return {
    ...OUT_OF_TRASH,
    ...describedBy(asset),
    id: asset.id,
    state: 'current',
    baseId: null,
    sha256: sha1Only(asset.checksum),
    createdAt: asset.createdAt ?? asset.updatedAt,
    source: FROM_IMMICH,
    damaged: false,
    pins: [],
  };
}

type Description = CaptureTime & Pick<VersionRecord, 'size' | 'mtime' | 'width' | 'height'>;

/** Immich fills these in some time after an upload. */
export function describedBy(asset: Asset): Description {
  const { fileSizeInByte, exifImageWidth, exifImageHeight, orientation, timeZone } = asset.exifInfo ?? {};
  const sides = [exifImageWidth, exifImageHeight];
  const [width = null, height = null] = QUARTER_TURNS.includes(orientation ?? '') ? sides.reverse() : sides;
  return {
    size: fileSizeInByte ?? 0,
    mtime: Math.floor(asset.fileModifiedAt / 1000),
    width,
    height,
    // The wall clock, which Immich writes as if it were UTC.
    takenAt: isoSeconds(asset.localDateTime),
    takenOffset: timeZone ? offsetOf(asset.localDateTime - asset.fileCreatedAt) : null,
  };
}

function offsetOf(milliseconds: number): string | null {
  const clock = new Date(Math.round(Math.abs(milliseconds) / MINUTE) * MINUTE).toISOString().slice(11, 16);
  return parseOffset((milliseconds < 0 ? '-' : '+') + clock);
}

/** `at`: when it went to the trash, or out of sight. A discarded upload stays discarded, even with no trash. */
export function trashFieldsOf(
  version: VersionRecord,
  status: AssetRow['status'],
  reason: TrashReason,
  at: number,
): Partial<VersionRecord> {
  const deleted = { trashReason: version.trashReason ?? reason, trashedAt: version.trashedAt ?? at };
  if (status === 'trashed') return { ...deleted, state: 'trashed' };
  if (status !== 'live') return { ...deleted, state: 'purged', returnsAs: null, damaged: false };
  if (version.trashReason === null || version.trashReason === 'mismatched') return {};
  return { ...OUT_OF_TRASH, state: version.returnsAs ?? 'previous' };
}

/** A photo is live for as long as Immich shows any of its assets. An unapproved edit is the last choice. */
export function withHead(photo: PhotoRecord, wasLive: boolean): PhotoRecord {
  const shown = [...photo.versions, versionOf(photo, photo.versionId)].filter(
    ({ trashReason }) => !trashReason,
  );
  const head = shown.findLast((version) => !isUnapproved(version)) ?? shown.at(-1);
  if (!head || head.state === 'current') return photo;
  const restores = photo.restores + (wasLive ? 0 : 1);
  return { ...amend(photo, head.id, { state: 'current' }), versionId: head.id, restores };
}
