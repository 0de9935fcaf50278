import type { AlbumChange } from '../../shared/library.ts';
import type { Block, PhotoRecord, VersionRecord } from '../core/records.ts';
import * as schema from '../sqlite/schema.ts';
import { table } from './table.ts';

export type PhotoRow = Omit<PhotoRecord, 'versions' | 'alsoIn'> & { alsoIn: string | null; position: number };

export type AlbumChangeRow = AlbumChange & { position: number };

export type VersionRow = Omit<VersionRecord, 'damaged' | 'archived' | 'pins' | 'purgeSeenAt'> & {
  photoId: string;
  ordinal: number;
  damaged: number;
  archived: number;
  pins: string;
  purgeSeenAt: number | null;
};

export type OperationRow = { id: string; versionId: string; conflict: number };

export const photos = table<PhotoRow>(schema.photos);
export const albumChanges = table<AlbumChangeRow>(schema.albumChanges);
export const versions = table<VersionRow>(schema.versions);
export const blocks = table<Block & { versionId: string; ordinal: number }>(schema.blocks);
export const looseBlocks = table<Block>(schema.looseBlocks);
export const operations = table<OperationRow>(schema.operations);

export function versionFrom(row: VersionRow): VersionRecord {
  const { photoId, ordinal, damaged, archived, pins, purgeSeenAt, ...version } = row;
  return {
    ...version,
    damaged: damaged === 1,
    pins: JSON.parse(pins),
    ...(purgeSeenAt !== null && { purgeSeenAt }),
    ...(archived === 1 && { archived: true }),
  };
}

export function rowOf(version: VersionRecord, photoId: string, ordinal: number): VersionRow {
  return {
    ...version,
    photoId,
    ordinal,
    damaged: Number(version.damaged),
    archived: version.archived ? 1 : 0,
    pins: JSON.stringify(version.pins),
    purgeSeenAt: version.purgeSeenAt ?? null,
  };
}
