import { LRUCache } from 'lru-cache';
import type { Media } from '../../media/media.ts';
import { borrow } from '../../store/core/read.ts';
import type { Workspace } from '../../store/core/workspace.ts';
import { findVersion } from './downloads.ts';

const THUMBNAIL_CACHE_BYTES = 32 * 1024 * 1024;

/** Makes thumbnails when first asked, in processes of their own, and keeps the latest. */
export class Thumbnails {
  #media: Promise<Media> | undefined;
  readonly #made = new LRUCache<string, Uint8Array, () => Promise<Uint8Array | null>>({
    maxSize: THUMBNAIL_CACHE_BYTES,
    sizeCalculation: (bytes) => bytes.length,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: make }) => (await make()) ?? undefined,
  });

  async of(workspace: Workspace, id: string, edge: number): Promise<Uint8Array | undefined> {
    const { name, version } = await findVersion(workspace, id);
    this.#media ??= import('../../media/create-media.ts').then(({ createMedia }) => createMedia());
    const media = await this.#media;
    // Keyed by workspace, or a quick answer would tell that another has the same picture.
    return this.#made.fetch(`${workspace.id}/${id}/${version.damaged}/${edge}`, {
      context: () => borrow(workspace, id, (content) => media.thumbnail(content, name, edge)),
    });
  }

  async close(): Promise<void> {
    await (await this.#media)?.close();
  }
}
