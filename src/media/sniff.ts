import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Content } from './media.ts';
import { extensionByContent, HEAD_BYTES } from './read/format.ts';

export { HEAD_BYTES };

/** The usual extension, with its dot, of a photo or video with this content. Its first `HEAD_BYTES` are enough. */
export async function sniffExtension(content: Content): Promise<string | undefined> {
  return extensionByContent(
    typeof content === 'string'
      ? await buffer(createReadStream(content, { end: HEAD_BYTES }))
      : Buffer.from(content.subarray(0, HEAD_BYTES)),
  );
}
