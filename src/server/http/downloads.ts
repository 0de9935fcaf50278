import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { parse as parseRange } from 'range-parser';
import { readRange } from '../../store/core/read.ts';
import type { VersionRecord } from '../../store/core/records.ts';
import { requirePhotoOf, storedVersionOf, type Workspace } from '../../store/core/workspace.ts';
import { Refusal } from '../access/grants.ts';

/** Blocks go out in pieces, so that none is read ahead and a slow reader's progress shows. */
const PIECE_BYTES = 128 * 1024;

export async function findVersion(
  workspace: Workspace,
  id: string,
): Promise<{ name: string; version: VersionRecord }> {
  const photo = await workspace.metadata.read((records) => requirePhotoOf(records, id));
  return { name: photo.name, version: storedVersionOf(photo, id) };
}

/** Damage past the first block cuts the answer short. Asking for the rest then names it. */
export async function sendContent(workspace: Workspace, id: string, reply: FastifyReply): Promise<Readable> {
  const { size, sha256 } = (await findVersion(workspace, id)).version;
  const { type, ranges } = parseRange(size, reply.request.headers.range ?? '');
  if (type === 'bytes' && ranges.length === 0) {
    reply.header('content-range', `bytes */${size}`);
    throw new Refusal(416, 'misuse', `The file has only ${size} bytes.`, 'Ask for a range within it.');
  }
  // Anything but one range of bytes gets the whole file, as HTTP allows.
  const range = type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
  const [start, end] = range ? [range.start, range.end + 1] : [0, size];

  const blocks = readRange(workspace, id, start, end)[Symbol.asyncIterator]();
  let next = await blocks.next();
  async function* bytes(): AsyncIterable<Uint8Array> {
    for (; !next.done; next = await blocks.next()) {
      for (let offset = 0; offset < next.value.length; offset += PIECE_BYTES)
        yield next.value.subarray(offset, offset + PIECE_BYTES);
    }
  }

  if (range) reply.status(206).header('content-range', `bytes ${start}-${end - 1}/${size}`);
  reply.headers({ 'content-length': end - start, 'accept-ranges': 'bytes', etag: `"${sha256}"` });
  return Readable.from(bytes(), { objectMode: false });
}
