import { createHash } from 'node:crypto';
import { sha256Of } from '../../common/sha256.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { agreesWith, type Version } from '../../shared/photo.ts';
import type { Library } from './library.ts';

export interface Digesting {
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

/** A record is not a file: this resolves only if the stored bytes themselves have that hash, and with it. */
export async function readBack(library: Library, version: Pick<Version, 'id' | 'sha256'>): Promise<string> {
  const sha256 = await sha256Of(library.read(version.id));
  if (agreesWith(version, sha256)) return sha256;
  throw new AlbumenError(
    'damaged',
    'The library’s copy does not match its checksum.',
    'Verify the library, then back up any phone that still has the original.',
  );
}
