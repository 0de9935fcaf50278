import type { Sharp } from 'sharp';
import { within } from '../decode/picture.ts';
import { Grey } from './grey.ts';

/** The original is kept larger, since the candidate may be a small part of it. */
export const ORIGINAL_EDGE = 1200;
export const CANDIDATE_EDGE = 560;

/** Null if it does not decode. Orientation is ignored, since matching tries all eight. */
export async function greyOf(picture: Promise<Sharp>, edge: number): Promise<Grey | null> {
  try {
    const small = within(await picture, edge)
      .flatten({ background: 'white' })
      .greyscale();
    const { data, info } = await small.raw().toBuffer({ resolveWithObject: true });
    return new Grey(info.width, info.height, Float32Array.from(data));
  } catch {
    return null;
  }
}
