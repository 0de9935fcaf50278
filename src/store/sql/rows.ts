import type { AlbumChange } from '../../shared/library.ts';
import type { Block, PhotoRecord, VersionRecord } from '../core/records.ts';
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

const BLOCK_FIELDS: (keyof Block)[] = ['sha256', 'object', 'objectSize', 'offset', 'size'];

export const photos = table<PhotoRow>('photos', [
  'id',
  'album',
  'name',
  'alsoIn',
  'versionId',
  'restores',
  'separatedWith',
  'position',
]);

export const albumChanges = table<AlbumChangeRow>('album_changes', [
  'id',
  'ordinal',
  'from',
  'to',
  'position',
]);

export const versions = table<VersionRow>('versions', [
  'id',
  'photoId',
  'ordinal',
  'state',
  'baseId',
  'sha256',
  'size',
  'mtime',
  'width',
  'height',
  'takenAt',
  'takenOffset',
  'createdAt',
  'source',
  'damaged',
  'trashReason',
  'trashedAt',
  'returnsAs',
  'pins',
  'purgeSeenAt',
  'archived',
]);

export const blocks = table<Block & { versionId: string; ordinal: number }>('blocks', [
  'versionId',
  'ordinal',
  ...BLOCK_FIELDS,
]);

export const looseBlocks = table<Block>('loose_blocks', BLOCK_FIELDS);

export const operations = table<OperationRow>('operations', ['id', 'versionId', 'conflict']);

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
