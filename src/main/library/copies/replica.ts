import type { Sources } from '../../../common/sources.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import { type Contents, type ContentsQuery, contentsOf } from '../../../store/backup/contents.ts';
import type { CopiedPhotos } from '../../../store/backup/copy-photos.ts';
import type { PhotoTarget } from '../../../store/backup/target.ts';
import { workspaceTarget } from '../../../store/backup/workspace-target.ts';
import type { Notes } from '../../../store/core/notes.ts';
import { read } from '../../../store/core/read.ts';
import type { Storage, StoredWorkspace } from '../../../store/storage.ts';
import type { CopySource, UpdateOptions } from '../../sync/second-copy.ts';

/** A second copy while it is open: the part that differs between its kinds. */
export interface Replica {
  readonly id: string;
  readonly location: string;
  readonly device: string | null;
  readonly target: PhotoTarget;
  /** A server from before notes has none. */
  readonly notes: Notes | undefined;
  /** Rejects unless it is still there, and still the same copy. */
  check(): Promise<void>;
  contents(query: ContentsQuery): Promise<Contents>;
  read(versionId: string): AsyncIterable<Uint8Array>;
  /** Whatever else belongs to an update, once its photos are copied. */
  finish(library: CopySource, copied: CopiedPhotos, options: UpdateOptions): Promise<void>;
  close(): Promise<void>;
}

export interface Opening {
  location: string;
  expectedId: string | null;
  create: boolean;
  library: CopySource;
  sources: Sources;
}

export function storedIn({
  database,
  own,
}: Storage & { own: StoredWorkspace }): Pick<Replica, 'target' | 'notes' | 'contents' | 'read'> {
  return {
    target: workspaceTarget(own, 'source'),
    notes: own.notes,
    contents: (query) => contentsOf(database, own, query),
    read: (versionId) => read(own, versionId),
  };
}

export function missingCopy(location: string, advice: string): AlbumenError {
  const message = `The second copy at ${location} is missing, or is no longer the same copy.`;
  return new AlbumenError(
    'copy-unavailable',
    message,
    `${advice} If it is gone for good, remove it and add a new one.`,
  );
}
