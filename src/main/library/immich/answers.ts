// The parts of Immich's answers that Albumen reads, in the shapes that 2.2 to 3.x share.

import { z } from 'zod';

/** Ids end up in paths and file names. */
const id = z.guid();
const instant = z.string().transform(Date.parse).pipe(z.number());

const named = z.array(z.object({ name: z.string() }).transform(({ name }) => name));

export const version = z.object({ major: z.int(), minor: z.int(), patch: z.int() });
export const features = z.object({ trash: z.boolean() });
export const config = z.object({ trashDays: z.number() });
export const key = z.object({ permissions: z.array(z.string()) });
export const user = z.object({
  id,
  quotaSizeInBytes: z.number().nullish(),
  quotaUsageInBytes: z.number().nullish(),
});
export const nothing = z.unknown();

export const asset = z.object({
  id,
  ownerId: z.string(),
  /** Null for an upload. Deprecated, so it may be absent. */
  libraryId: z.string().nullish(),
  originalPath: z.string().optional(),
  originalFileName: z.string(),
  /** SHA-1: sent in base64, kept in hex. */
  checksum: z.base64().transform((text) => Buffer.from(text, 'base64').toString('hex')),
  isTrashed: z.boolean(),
  visibility: z.string().optional(),
  livePhotoVideoId: id.nullish(),
  /** Cropped, rotated or mirrored in Immich. */
  isEdited: z.boolean().optional(),
  /** These three are only in the answer about one asset. */
  stack: z.object({ id, primaryAssetId: id, assetCount: z.number() }).nullish(),
  people: named.optional(),
  tags: named.optional(),
  createdAt: instant.optional(),
  updatedAt: instant,
  // A camera's nonsense date must not make a whole listing unreadable.
  fileCreatedAt: instant.catch(0),
  fileModifiedAt: instant.catch(0),
  localDateTime: instant.catch(0),
  exifInfo: z
    .object({
      fileSizeInByte: z.number().nullish(),
      exifImageWidth: z.number().nullish(),
      exifImageHeight: z.number().nullish(),
      orientation: z.string().nullish(),
      timeZone: z.string().nullish(),
      /** Null until Immich has read the file's metadata. */
      dateTimeOriginal: z.string().nullish(),
      description: z.string().nullish(),
      rating: z.number().nullish(),
      latitude: z.number().nullish(),
    })
    .nullish(),
});

export const album = z.object({
  id,
  albumName: z.string(),
  assetCount: z.number(),
  updatedAt: instant,
});

export const withAssets = z.object({ assets: z.array(asset) });
export const page = z.object({
  assets: z.object({ items: z.array(asset), nextPage: z.string().nullable() }),
});
export const uploaded = z.object({ id, status: z.string() });
export const precheck = z.object({
  results: z.array(z.object({ id: z.string(), assetId: id.nullish(), isTrashed: z.boolean().nullish() })),
});
export const membership = z.array(z.object({ id, success: z.boolean(), error: z.string().nullish() }));

export type ServerVersion = z.infer<typeof version>;
export type Asset = z.infer<typeof asset>;
export type Album = z.infer<typeof album>;
