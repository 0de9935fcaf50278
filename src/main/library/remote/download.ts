import { buffer } from 'node:stream/consumers';
import { hasCode } from '../../../shared/errors.ts';
import type { Client } from './client.ts';
import type { Response } from './connection.ts';

async function* bodyOf({ connection }: Client, { body }: Response): AsyncIterable<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw connection.explain(error);
  }
}

/**
 * A version's bytes from `start`, up to `end` if given. A broken download resumes where it stopped. That
 * second request is also how the server reports damage past the first block.
 */
export async function* download(
  client: Client,
  id: string,
  start = 0,
  end?: number,
): AsyncIterable<Uint8Array> {
  for (let offset = start; ; ) {
    const from = offset;
    const range =
      from === 0 && end === undefined ? undefined : `bytes=${from}-${end === undefined ? '' : end - 1}`;
    const response = await client.retrying(() => client.send('content', { id }, { range }));
    if (range && response.statusCode !== 206) {
      await response.body.dump();
      throw client.connection.unavailable(
        'is behind a proxy that drops ranges',
        'Have it pass on the Range header.',
      );
    }
    try {
      for await (const chunk of bodyOf(client, response)) {
        offset += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      if (!hasCode(error, 'transient')) throw error;
      if (offset > from) continue;
      // It broke before any byte was taken, so the server is asked whether the fault is the version's.
      await client.call('verify', { id });
      throw error;
    }
  }
}

export function thumbnail(client: Client, id: string): Promise<Uint8Array | null> {
  return client.retrying(async () => {
    const bytes = await buffer(bodyOf(client, await client.send('thumbnail', { id })));
    return bytes.length > 0 ? bytes : null;
  });
}
