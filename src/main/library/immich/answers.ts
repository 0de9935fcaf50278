// The parts of Immich's answers that Albumen reads, in the shapes that 2.2 to 3.x share.

import { z } from 'zod';

/** Ids end up in paths and file names. */
const id = z.guid();
const instant = z.string().transform(Date.parse).pipe(z.number());

export const version = z.object({ major: z.int(), minor: z.int(), patch: z.int() });
export const features = z.object({ trash: z.boolean() });
export const config = z.object({ trashDays: z.number() });
export const key = z.object({ permissions: z.array(z.string()) });
export const identified = z.object({ id });
export const nothing = z.unknown();

export const asset = z.object({
  id,
  ownerId: z.string(),
  libraryId: z.string().nullish(),
  originalFileName: z.string(),
  /** SHA-1: sent in base64, kept in hex. */
  checksum: z.base64().transform((text) => Buffer.from(text, 'base64').toString('hex')),
  isTrashed: z.boolean(),
  /** Only in the answer about one asset. */
  stack: z.object({ id, primaryAssetId: id, assetCount: z.number() }).nullish(),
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
    })
    .nullish(),
});

export const album = z.object({
  id,
  albumName: z.string(),
  assetCount: z.number(),
  updatedAt: instant,
});

export const albumWithAssets = z.object({ assets: z.array(asset) });
export const page = z.object({
  assets: z.object({ items: z.array(asset), nextPage: z.string().nullable() }),
});
export const uploaded = z.object({ id, status: z.string() });
export const precheck = z.object({ results: z.tuple([z.object({ assetId: id.nullish() })]) });
export const membership = z.tuple([z.object({ success: z.boolean(), error: z.string().nullish() })]);

export type ServerVersion = z.infer<typeof version>;
export type Asset = z.infer<typeof asset>;
export type Album = z.infer<typeof album>;
