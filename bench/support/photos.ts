import { randomBytes } from 'node:crypto';
import { samplePhoto } from '../../scripts/samples/photo.ts';

/** Makes distinct files of one size: a real JPEG with metadata, then random bytes that nothing can compress. */
export async function photosOfSize(size: number): Promise<() => Buffer> {
  const picture = await samplePhoto({ seed: 1, width: 320, height: 240 });
  return () => Buffer.concat([picture, randomBytes(size - picture.length)]);
}
