import type { Decoder } from './core/examine.ts';

/** Lends the real decoder. Its workers start when first needed, and end with the work. */
export async function withDecoder<T>(use: (decoder: Decoder) => Promise<T>): Promise<T> {
  const { createMedia } = await import('../media/create-media.ts');
  const media = createMedia();
  try {
    return await use(media);
  } finally {
    await media.close();
  }
}
