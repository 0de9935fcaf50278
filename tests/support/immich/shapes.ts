// What goes over the wire, and how it differs between versions 2 and 3.

import { STATUS_CODES } from 'node:http';
import { extname } from 'node:path';
import type { z } from 'zod';
import type { Store, StoredAlbum, StoredAsset } from './store.ts';

export interface Reply {
  status: number;
  /** Bytes go as they are, a string as a web page, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export function refusal(status: number, message: string | string[]): Reply {
  return { status, body: { message, error: STATUS_CODES[status], statusCode: status } };
}

export function invalid(major: number, { issues }: z.ZodError): Reply {
  if (major < 3)
    return refusal(
      400,
      issues.map(({ path, message }) => `${path.join('.')} ${message}`),
    );
  const errors = issues.map(({ path, message }) => ({ path, message }));
  return { status: 400, body: { message: 'Validation failed', errors } };
}

const iso = (time: number) => new Date(time).toISOString();

function pathOf({ id, name, libraryId, isExtracted }: StoredAsset) {
  if (libraryId) return `/external/${name}`;
  return isExtracted ? `/data/encoded-video/${id}-MP.mp4` : `/data/upload/${id}${extname(name)}`;
}

export function assetShape(major: number, asset: StoredAsset, withExif = true) {
  const exifInfo = {
    fileSizeInByte: asset.size,
    exifImageWidth: null,
    exifImageHeight: null,
    timeZone: asset.local?.zone ? `UTC${asset.local.zone}` : null,
    dateTimeOriginal: asset.hasBeenRead ? iso(asset.takenAt) : null,
    description: asset.description,
    rating: asset.rating,
  };
  return {
    id: asset.id,
    ownerId: asset.ownerId,
    libraryId: asset.libraryId,
    originalPath: pathOf(asset),
    originalFileName: asset.name,
    checksum: Buffer.from(asset.sha1, 'hex').toString('base64'),
    createdAt: iso(asset.createdAt),
    updatedAt: iso(asset.updatedAt),
    fileCreatedAt: iso(asset.takenAt),
    fileModifiedAt: iso(asset.modifiedAt),
    localDateTime: iso(asset.local?.time ?? asset.takenAt),
    isEdited: asset.isEdited,
    isFavorite: asset.isFavorite,
    isTrashed: asset.trashedAt !== null,
    visibility: asset.visibility,
    livePhotoVideoId: asset.livePhotoVideoId,
    ...(withExif && { exifInfo }),
    ...(major < 3
      ? { deviceId: 'device', deviceAssetId: asset.id, duration: '0:00:00.00000' }
      : { duration: null }),
  };
}

export function albumShape(major: number, store: Store, album: StoredAlbum, withAssets = false) {
  const assets = store.shownIn(album);
  const { id, name: albumName, ownerId } = album;
  return {
    id,
    albumName,
    assetCount: assets.length,
    updatedAt: iso(album.updatedAt),
    ...(major < 3
      ? { ownerId, assets: withAssets ? assets.map((asset) => assetShape(major, asset)) : [] }
      : { albumUsers: [{ role: 'owner', user: { id: ownerId } }] }),
  };
}
