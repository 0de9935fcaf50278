import type { Sources } from '../../common/sources.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { ProtectionRoom } from '../../shared/library.ts';
import { isUnapproved, type Photo, type Version } from '../../shared/photo.ts';
import { DAY, takeReading } from './clock.ts';
import type { Notes } from './notes.ts';
import type { PhotoRecord, Policy, VersionRecord } from './records.ts';
import type { ContentStore, LoggedMetadata, Records, Transaction } from './stores.ts';

/** All that the core acts on. Workspaces share no records and no bytes. */
export interface Workspace {
  readonly id: string;
  readonly metadata: LoggedMetadata;
  readonly content: ContentStore;
  readonly sources: Sources;
  readonly notes: Notes;
  readonly follower?: Follower;
  readonly archives?: ArchiveReader;
}

export type Wanted = Pick<VersionRecord, 'sha256' | 'size'>;

/**
 * The core's only way to an archive's files, which it can therefore never remove. Each method throws `damaged` if
 * no file has the content any more, and `ArchiveUnavailable` if that cannot be told.
 */
export interface ArchiveReader {
  /** Checks the whole before it gives the last block. */
  read(wanted: Wanted): AsyncIterable<Uint8Array>;
  /** From a file that looks unchanged, and not checked. */
  readRange(wanted: Wanted, start: number, end: number): AsyncIterable<Uint8Array>;
  /** The path of a file that looks unchanged. */
  locate(wanted: Wanted): Promise<string>;
}

/** A view that is kept in step with a workspace. Bytes are removed only once it has caught up. */
export interface Follower {
  /** There is a change that can wait a moment, for others to join it. */
  notify(): void;
  /** Never rejects. */
  catchUp(): Promise<void>;
  /** Once it resolves, writing to the view cannot change this version's bytes. Rejects if that cannot be had. */
  protect(versionId: string): Promise<void>;
  /** The same, in the background. Unknown ids are passed over. */
  protectLater(versionIds: readonly string[]): Promise<void>;
  protectionRoom(): Promise<ProtectionRoom | null>;
}

const LOOK_AGAIN = 'Nothing was changed. Look at the library again, then retry.';

export function stale(message: string): AlbumenError {
  return new AlbumenError('stale', message, LOOK_AGAIN);
}

/** The workspace has nothing with this id. */
export class Unknown extends AlbumenError {
  constructor(kind: 'photo' | 'version', id: string) {
    super('stale', `The library has no ${kind} ${id}.`, LOOK_AGAIN);
  }
}

/** An archive, or one of its files, cannot be looked at. That says nothing of what it holds. */
export class ArchiveUnavailable extends AlbumenError {
  constructor(message: string, advice: string, options?: ErrorOptions) {
    super('file-unavailable', message, advice, options);
  }
}

/** Runs a transaction that may publish changes, and waits for the follower to catch up. */
export async function transact<T>(
  workspace: Workspace,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const result = await workspace.metadata.write(async (transaction) => {
    // What goes to the trash is dated by this clock, so a step back has to be on record.
    await takeReading(transaction, workspace.sources.now());
    return work(transaction);
  });
  await workspace.follower?.catchUp();
  return result;
}

export async function publish(
  workspace: Workspace,
  transaction: Transaction,
  photo: PhotoRecord,
): Promise<void> {
  await transaction.publish(photo, workspace.sources.newId());
}

export async function requirePhoto(records: Records, photoId: string): Promise<PhotoRecord> {
  const photo = await records.photo(photoId);
  if (!photo) throw new Unknown('photo', photoId);
  return photo;
}

export async function requirePhotoOf(records: Records, versionId: string): Promise<PhotoRecord> {
  const photo = await records.photoOf(versionId);
  if (!photo) throw new Unknown('version', versionId);
  return photo;
}

export function versionOf(photo: PhotoRecord, versionId: string): VersionRecord {
  const version = photo.versions.find(({ id }) => id === versionId);
  if (!version) throw new Error(`Photo ${photo.id} lacks its version ${versionId}`);
  return version;
}

/** A version that still has bytes. */
export function storedVersionOf(photo: PhotoRecord, versionId: string): VersionRecord {
  const version = versionOf(photo, versionId);
  if (version.state === 'purged') throw stale(`That version of ${photo.name} was deleted for good.`);
  return version;
}

/** The photo as clients see it. */
export function present(photo: PhotoRecord, policy: Policy): Photo {
  const { id, album, name, alsoIn, versionId, restores } = photo;
  const { takenAt, takenOffset } = versionOf(photo, versionId);
  const versions = photo.versions.map((version) => presentVersion(version, policy));
  return { id, album, name, ...(alsoIn && { alsoIn }), takenAt, takenOffset, versionId, versions, restores };
}

function presentVersion(version: VersionRecord, policy: Policy): Version {
  const { id, state, sha256, size, mtime, width, height, createdAt, source, damaged } = version;
  const { trashReason: reason, trashedAt } = version;
  const trash =
    reason === null || trashedAt === null
      ? null
      : { reason, trashedAt, expiresAt: expiryOf(version, policy) };
  const pins = version.pins.map((pin) => ({ ...pin }));
  const facts = { id, state, sha256, size, mtime, width, height, createdAt, source, damaged, trash, pins };
  const shown: Version = version.archived ? { ...facts, archived: true } : facts;
  return isUnapproved(version) && version.baseId !== null ? { ...shown, editOf: version.baseId } : shown;
}

export function expiryOf({ trashedAt, pins }: VersionRecord, { retentionDays }: Policy): number | null {
  if (trashedAt === null || retentionDays === null || pins.length > 0) return null;
  return trashedAt + retentionDays * DAY;
}
