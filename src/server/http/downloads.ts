import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { LRUCache } from 'lru-cache';
import { parse as parseRange } from 'range-parser';
import type { Media } from '../../main/sync/media.ts';
import { Refusal } from '../access/grants.ts';
import { borrow, readRange } from '../core/read.ts';
import type { VersionRecord } from '../core/records.ts';
import { requirePhotoOf, storedVersionOf, type Workspace } from '../core/workspace.ts';

const THUMBNAIL_CACHE_BYTES = 64 * 1024 * 1024;

async function find(workspace: Workspace, id: string): Promise<{ name: string; version: VersionRecord }> {
  const photo = await workspace.metadata.read((records) => requirePhotoOf(records, id));
  return { name: photo.name, version: storedVersionOf(photo, id) };
}

/** Damage past the first block cuts the answer short. Asking for the rest then names it. */
export async function sendContent(workspace: Workspace, id: string, reply: FastifyReply): Promise<Readable> {
  const { size, sha256 } = (await find(workspace, id)).version;
  const { type, ranges } = parseRange(size, reply.request.headers.range ?? '');
  if (type === 'bytes' && ranges.length === 0) {
    reply.header('content-range', `bytes */${size}`);
    throw new Refusal(416, 'misuse', `The file has only ${size} bytes.`, 'Ask for a range within it.');
  }
  // Anything but one range of bytes gets the whole file, as HTTP allows.
  const range = type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
  const [start, end] = range ? [range.start, range.end + 1] : [0, size];

  const blocks = readRange(workspace, id, start, end)[Symbol.asyncIterator]();
  const first = await blocks.next();
  async function* bytes(): AsyncIterable<Uint8Array> {
    for (let next = first; !next.done; next = await blocks.next()) yield next.value;
  }

  if (range) reply.status(206).header('content-range', `bytes ${start}-${end - 1}/${size}`);
  reply.headers({ 'content-length': end - start, 'accept-ranges': 'bytes', etag: `"${sha256}"` });
  return Readable.from(bytes(), { objectMode: false });
}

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
    const { name, version } = await find(workspace, id);
    this.#media ??= import('../../main/media/media.ts').then(({ createMedia }) => createMedia());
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
