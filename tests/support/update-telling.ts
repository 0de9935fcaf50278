import type { CopySource, SecondCopy, UpdateOptions } from '../../src/main/sync/second-copy.ts';

/** Updates a second copy, and adds every content that it said it had hashed. */
export async function updateTelling(copy: SecondCopy, library: CopySource, options?: UpdateOptions) {
  const hashed: string[] = [];
  const copied = await copy.update(library, { ...options, onHashed: (each) => hashed.push(...each) });
  return { ...copied, hashed };
}
