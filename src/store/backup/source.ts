import type { AlbumChange } from '../../shared/library.ts';
import { albumHistory, photoPages } from '../core/feed.ts';
import { read } from '../core/read.ts';
import type { Operation, PhotoRecord } from '../core/records.ts';
import type { Workspace } from '../core/workspace.ts';

/** What only a store can say about a photo. */
export interface Details {
  operations: Operation[];
  /** By version: the hashes that `read` checks its blocks against, so they need not be hashed again. */
  blocks: Map<string, string[]>;
}

/** Where the bytes of the photos that are copied come from. */
export interface Supplier {
  /**
   * Throws `damaged` rather than give wrong bytes, and `stale` for a version that has been purged.
   * With `scratch`, which has room for a block, it may give whole blocks one after another in that.
   */
  read(versionId: string, scratch?: Uint8Array): AsyncIterable<Uint8Array>;
  detailsOf?(photo: PhotoRecord): Promise<Details>;
  /** The copy is about to be read back, which must reach its disk and not the system's cache. */
  isReadBack?: boolean;
}

export interface PhotoSource extends Supplier {
  /** Every photo. One that changes meanwhile may come again on a later page. */
  pages(): AsyncIterable<PhotoRecord[]>;
  /** Those of these photos that there are, as they are now. */
  photos(ids: readonly string[]): Promise<PhotoRecord[]>;
  albumChanges(): Promise<AlbumChange[]>;
}

export function workspaceSource(workspace: Workspace): PhotoSource {
  const { metadata } = workspace;
  return {
    pages: () => photoPages(workspace),
    photos: (ids) =>
      metadata.read(async (records) => {
        const found: (PhotoRecord | undefined)[] = [];
        for (const id of ids) found.push(await records.photo(id));
        return found.filter((photo) => photo !== undefined);
      }),
    albumChanges: () => metadata.read(albumHistory),
    read: (versionId, scratch) => read(workspace, versionId, scratch),
    detailsOf: ({ versions }) =>
      metadata.read(async (records) => {
        const details: Details = { operations: [], blocks: new Map() };
        for (const { id } of versions) {
          details.operations.push(...(await records.operationsOf(id)));
          details.blocks.set(
            id,
            (await records.blocks(id)).map(({ sha256 }) => sha256),
          );
        }
        return details;
      }),
  };
}
