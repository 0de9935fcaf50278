import { createHash, randomUUID } from 'node:crypto';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../../../server/core/workspace.ts';
import { AlbumenError, explain } from '../../../shared/errors.ts';
import type { Digests } from '../../sync/library.ts';

/** Takes both hashes in one pass. */
export class Hasher {
  size = 0;
  readonly #sha1 = createHash('sha1');
  readonly #sha256 = createHash('sha256');

  update(chunk: Uint8Array): void {
    this.size += chunk.length;
    this.#sha1.update(chunk);
    this.#sha256.update(chunk);
  }

  digests(): Digests {
    return { sha1: this.#sha1.digest('hex'), sha256: this.#sha256.digest('hex') };
  }
}

/** Writes the bytes to a new file, which the caller removes. If `bytes` throws, so does this. */
export async function spool(dir: string, bytes: AsyncIterable<Uint8Array>, hasher?: Hasher): Promise<string> {
  const path = join(dir, randomUUID());
  let sourceFailure: unknown;
  async function* passing(): AsyncIterable<Uint8Array> {
    try {
      for await (const chunk of bytes) {
        hasher?.update(chunk);
        yield chunk;
      }
    } catch (error) {
      sourceFailure = error;
      throw error;
    }
  }
  try {
    await writeFile(path, passing(), { mode: 0o600 });
    return path;
  } catch (cause) {
    await rm(path, { force: true });
    if (cause === sourceFailure) throw cause;
    const advice = `Files pass through ${dir} on their way to and from Immich. Make room there.`;
    throw new AlbumenError('file-unavailable', `This computer cannot hold it (${explain(cause)}).`, advice, {
      cause,
    });
  }
}

/** Removes what a killed process left. */
export async function sweep(dir: string): Promise<void> {
  for (const name of await readdir(dir)) {
    const stats = await stat(join(dir, name)).catch(() => undefined);
    if (stats && stats.mtimeMs < Date.now() - DAY) await rm(join(dir, name), { force: true });
  }
}
