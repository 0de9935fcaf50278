// Pure functions that turn Immich's assets into photo records.

import { isoSeconds, parseOffset } from '../../../media/capture-time.ts';
import { type CaptureTime, isUnapproved, sha1Only, type TrashReason } from '../../../shared/photo.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { amend, OUT_OF_TRASH } from '../../../store/core/rules.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Asset } from './answers.ts';

/** The `source` of a version that did not come through Albumen on this computer. */
export const FROM_IMMICH = 'Immich';

const MINUTE = 60_000;
const QUARTER_TURNS = ['5', '6', '7', '8', '90', '-90'];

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

/** A null `asset` was purged. A discarded upload stays discarded, even where the trash is disabled. */
export function trashFieldsOf(
  version: VersionRecord,
  asset: Asset | null,
  reason: TrashReason,
  now: number,
): Partial<VersionRecord> {
  const trashReason = version.trashReason ?? reason;
  if (!asset) {
    return {
      state: 'purged',
      trashReason,
      trashedAt: version.trashedAt ?? now,
      returnsAs: null,
      damaged: false,
    };
  }
  if (asset.isTrashed)
    return { state: 'trashed', trashReason, trashedAt: version.trashedAt ?? asset.updatedAt };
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
