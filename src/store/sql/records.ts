import type { AlbumChange } from '../../shared/library.ts';
import { UNREAD_CLOCK } from '../core/clock.ts';
import type {
  ArchivedVersion,
  Block,
  Change,
  Clock,
  Operation,
  PendingState,
  PhotoRecord,
  Policy,
  WorkspaceSettings,
} from '../core/records.ts';
import type { Records } from '../core/stores.ts';
import type { Sql } from './database.ts';
import {
  type AlbumChangeRow,
  albumChanges,
  blocks,
  looseBlocks,
  type OperationRow,
  operations,
  type PhotoRow,
  photos,
  type VersionRow,
  versionFrom,
  versions,
} from './rows.ts';

const SELECT = {
  workspace: 'select name, retention_days as "retentionDays", clock, logged from workspaces where key = ?',
  photo: `select ${photos.columns} from photos where workspace = ? and id = ?`,
  photoOf: `select ${photos.columns} from versions
    join photos on photos.workspace = versions.workspace and photos.id = versions.photo_id
    where versions.workspace = ? and versions.id = ?`,
  photoIdsWith: 'select photo_id as "photoId" from versions where workspace = ? and sha256 = ?',
  archived: `select id, sha256, state from versions
    where workspace = ? and archived = 1 and damaged = ? and id > ? and state <> 'purged' order by id limit 1000`,
  photosAfter: `select ${photos.columns} from photos where workspace = ? and position > ?
    order by position limit ?`,
  versions: `select ${versions.columns} from versions where workspace = ? and photo_id = ? order by ordinal`,
  versionsBetween: `select ${versions.columns} from photos
    join versions on versions.workspace = photos.workspace and versions.photo_id = photos.id
    where photos.workspace = ? and position > ? and position <= ? order by position, ordinal`,
  albumChanges: `select ${albumChanges.columns} from album_changes where workspace = ? and position > ?`,
  change: 'select position, mark from changes where workspace = ? and position = ?',
  lastChange: 'select position, mark from changes where workspace = ? order by position desc limit 1',
  operation: `select ${operations.columns} from operations where workspace = ? and id = ?`,
  operationsOf: `select ${operations.columns} from operations where workspace = ? and version_id = ?`,
  trashedBy: `select id from versions where workspace = ? and state = 'trashed' and trashed_at <= ?`,
  blocks: `select ${blocks.columns} from blocks where workspace = ? and version_id = ? order by ordinal`,
  blockIn: 'select object from blocks where workspace = ? and object = ? limit 1',
  looseBlock: `select ${looseBlocks.columns} from loose_blocks where workspace = ? and sha256 = ?`,
  soundBlock: `select ${blocks.columns} from blocks
    join versions on versions.workspace = blocks.workspace and versions.id = blocks.version_id
    where blocks.workspace = ? and blocks.sha256 = ? and damaged = 0 limit 1`,
  looseObjects: 'select object from loose_blocks where workspace = ?',
  pendingObject: 'select object from pending_objects where workspace = ? and object = ?',
  pendingObjects: 'select object from pending_objects where workspace = ? and state = ?',
};

type WorkspaceColumns = WorkspaceSettings & { clock: string | null; logged: number };

/** Reads the records of the workspace with this key. */
export class SqlRecords implements Records {
  protected readonly sql: Sql;
  protected readonly key: number;
  /** Read once in a transaction, and again after that has written to it. */
  protected workspace: WorkspaceColumns | undefined;

  constructor(sql: Sql, key: number) {
    this.sql = sql;
    this.key = key;
  }

  async settings(): Promise<WorkspaceSettings> {
    const { name, retentionDays } = await this.#workspace();
    return { name, retentionDays };
  }

  async policy(): Promise<Policy> {
    return { retentionDays: (await this.#workspace()).retentionDays };
  }

  async clock(): Promise<Clock> {
    const { clock } = await this.#workspace();
    return clock === null ? UNREAD_CLOCK : JSON.parse(clock);
  }

  async logged(): Promise<number> {
    return (await this.#workspace()).logged;
  }

  async photo(photoId: string): Promise<PhotoRecord | undefined> {
    return this.#withVersions(await this.sql.get(SELECT.photo, this.key, photoId));
  }

  async photoOf(versionId: string): Promise<PhotoRecord | undefined> {
    return this.#withVersions(await this.sql.get(SELECT.photoOf, this.key, versionId));
  }

  async photosWith(sha256: string): Promise<PhotoRecord[]> {
    const rows = await this.sql.all<{ photoId: string }>(SELECT.photoIdsWith, this.key, sha256);
    const found: (PhotoRecord | undefined)[] = [];
    for (const id of new Set(rows.map(({ photoId }) => photoId).sort())) found.push(await this.photo(id));
    return found.filter((photo) => photo !== undefined);
  }

  archivedVersions(after: string, damaged: boolean): Promise<ArchivedVersion[]> {
    return this.sql.all(SELECT.archived, this.key, Number(damaged), after);
  }

  async positionOf(photoId: string): Promise<number | undefined> {
    return (await this.sql.get<PhotoRow>(SELECT.photo, this.key, photoId))?.position;
  }

  async changedAfter(after: number, limit: number): Promise<{ position: number; photo: PhotoRecord }[]> {
    const rows = await this.sql.all<PhotoRow>(SELECT.photosAfter, this.key, after, limit);
    const last = rows.at(-1);
    if (!last) return [];
    const all = await this.sql.all<VersionRow>(SELECT.versionsBetween, this.key, after, last.position);
    const byPhoto = Map.groupBy(all, ({ photoId }) => photoId);
    return rows.map((row) => ({ position: row.position, photo: photoFrom(row, byPhoto.get(row.id) ?? []) }));
  }

  async albumChangesAfter(after: number): Promise<{ position: number; change: AlbumChange }[]> {
    const rows = await this.sql.all<AlbumChangeRow>(SELECT.albumChanges, this.key, after);
    return rows.map(({ position, ...change }) => ({ position, change }));
  }

  change(position: number): Promise<Change | undefined> {
    return this.sql.get(SELECT.change, this.key, position);
  }

  lastChange(): Promise<Change | undefined> {
    return this.sql.get(SELECT.lastChange, this.key);
  }

  async operation(operationId: string): Promise<Operation | undefined> {
    const row = await this.sql.get<OperationRow>(SELECT.operation, this.key, operationId);
    return row && operationFrom(row);
  }

  async operationsOf(versionId: string): Promise<Operation[]> {
    return (await this.sql.all<OperationRow>(SELECT.operationsOf, this.key, versionId)).map(operationFrom);
  }

  async trashedBy(time: number): Promise<string[]> {
    return (await this.sql.all<{ id: string }>(SELECT.trashedBy, this.key, time)).map(({ id }) => id);
  }

  blocks(versionId: string): Promise<readonly Block[]> {
    return this.sql.all(SELECT.blocks, this.key, versionId);
  }

  async isPublished(object: string): Promise<boolean> {
    return (await this.sql.get(SELECT.blockIn, this.key, object)) !== undefined;
  }

  async findBlock(sha256: string): Promise<{ block: Block; versionId: string | null } | undefined> {
    const loose = await this.sql.get<Block>(SELECT.looseBlock, this.key, sha256);
    if (loose) return { block: loose, versionId: null };
    const block = await this.sql.get<Block & { versionId: string }>(SELECT.soundBlock, this.key, sha256);
    return block && { block, versionId: block.versionId };
  }

  async looseObjects(): Promise<string[]> {
    return (await this.sql.all<{ object: string }>(SELECT.looseObjects, this.key)).map((row) => row.object);
  }

  async isPending(object: string): Promise<boolean> {
    return (await this.sql.get(SELECT.pendingObject, this.key, object)) !== undefined;
  }

  async pendingObjects(state: PendingState): Promise<string[]> {
    const rows = await this.sql.all<{ object: string }>(SELECT.pendingObjects, this.key, state);
    return rows.map(({ object }) => object);
  }

  async #workspace(): Promise<WorkspaceColumns> {
    this.workspace ??= await this.sql.get<WorkspaceColumns>(SELECT.workspace, this.key);
    if (!this.workspace) throw new Error(`Workspace ${this.key} is gone`);
    return this.workspace;
  }

  async #withVersions(row: PhotoRow | undefined): Promise<PhotoRecord | undefined> {
    return row && photoFrom(row, await this.sql.all(SELECT.versions, this.key, row.id));
  }
}

function photoFrom({ position, alsoIn, ...photo }: PhotoRow, rows: VersionRow[]): PhotoRecord {
  return {
    ...photo,
    ...(alsoIn !== null && { alsoIn: JSON.parse(alsoIn) }),
    versions: rows.map(versionFrom),
  };
}

function operationFrom(row: OperationRow): Operation {
  return { ...row, conflict: row.conflict === 1 };
}
