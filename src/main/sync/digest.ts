import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { sha256Of } from '../../common/sha256.ts';
import type { Content } from '../../media/media.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { agreesWith, onlySha1Of, type Version } from '../../shared/photo.ts';
import type { LibraryContent } from './library.ts';

type Expected = Pick<Version, 'id' | 'sha256'>;

interface Digesting {
  bytes: AsyncIterable<Uint8Array>;
  /** Once the bytes have all been read. */
  sha256(): string;
}

/** Hashes bytes as they pass. */
export function digesting(source: AsyncIterable<Uint8Array>): Digesting {
  const hash = createHash('sha256');
  async function* bytes(): AsyncIterable<Uint8Array> {
    for await (const chunk of source) {
      hash.update(chunk);
      yield chunk;
    }
  }
  return { bytes: bytes(), sha256: () => hash.digest('hex') };
}

/** Reads the stored bytes, and resolves with their hash only if it is the expected one. */
export async function readBack(library: LibraryContent, version: Expected): Promise<string> {
  return requireMatch(version, library.read(version.id));
}

/** Where only the SHA-1 is on record, the bytes are read to learn it. */
export async function identityOf(library: LibraryContent, version: Expected): Promise<string> {
  return onlySha1Of(version) ? readBack(library, version) : version.sha256;
}

/**
 * Lends a version once it has been read back. From a remote library it is downloaded only once. A local one lends
 * its path, since a decoder reads the cached file again in a third of the time that sending it the bytes takes.
 */
export async function borrowWhole<T>(
  library: LibraryContent,
  version: Expected,
  use: (content: Content) => Promise<T>,
): Promise<T> {
  if (!library.capabilities.lendsDownloads) await readBack(library, version);
  return library.borrow(version.id, async (content) => {
    if (library.capabilities.lendsDownloads)
      await requireMatch(version, typeof content === 'string' ? createReadStream(content) : [content]);
    return use(content);
  });
}

async function requireMatch(version: Expected, bytes: Parameters<typeof sha256Of>[0]): Promise<string> {
  const sha256 = await sha256Of(bytes);
  if (agreesWith(version, sha256)) return sha256;
  throw new AlbumenError(
    'damaged',
    'The library’s copy does not match its checksum.',
    'Verify the library, then back up any phone that still has the original.',
  );
}
