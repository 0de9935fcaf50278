import { hash } from 'node:crypto';
import type { Commit, Destination } from '../../shared/library.ts';
import { headOf, isDeleted, type Photo } from '../../shared/photo.ts';
import { formOf, sidecarAlbumOf } from '../../shared/sidecars.ts';

export interface SidecarFile {
  name: string;
  sha256: string;
  /** In whole seconds. */
  mtime: number;
}

type Owner = Pick<Photo, 'id' | 'takenAt' | 'takenOffset'>;

/** The operation that first stores this sidecar of a photo. Its receipt finds the record, and nobody makes a second. */
export function firstOperationOf(photoId: string, name: string): string {
  return hash('sha256', `${sidecarAlbumOf(photoId)}/${formOf(name)}`).slice(0, 32);
}

/** An earlier version counts, so that two sources which differ do not take turns. Not if it has been saved again since. */
export function isStored(stored: Photo | undefined, { sha256, mtime }: SidecarFile): boolean {
  const same = stored?.versions.filter((each) => each.sha256 === sha256 && !isDeleted(each)) ?? [];
  if (!stored || same.length === 0 || same.every(({ damaged }) => damaged)) return false;
  return headOf(stored).sha256 === sha256 || stored.versions.some((each) => each.mtime >= mtime);
}

/** A changed sidecar needs no approval, since the earlier version stays. */
export function sidecarCommit(
  { id, takenAt, takenOffset }: Owner,
  stored: Photo | undefined,
  { name, sha256, mtime }: SidecarFile,
  { operationId, source }: Pick<Commit, 'operationId' | 'source'>,
): Commit {
  const facts = { mtime, source, width: null, height: null };
  if (!stored) {
    const destination = { kind: 'photo', album: sidecarAlbumOf(id), name, takenAt, takenOffset } as const;
    return { ...facts, operationId: firstOperationOf(id, name), destination };
  }
  const damaged = stored.versions.find((each) => each.sha256 === sha256 && each.damaged && !isDeleted(each));
  const destination: Destination = damaged
    ? { kind: 'heal', versionId: damaged.id }
    : { kind: 'version', photoId: stored.id, baseVersion: stored.versionId, captured: null };
  return { ...facts, operationId, destination };
}
