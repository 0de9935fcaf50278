import sharp, { type Sharp } from 'sharp';
import type { Content } from '../media.ts';
import { isVideo } from '../read/format.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { type MediaFile, withFile } from '../read/media-file.ts';
import { readVideo } from '../read/video.ts';
import { frameOf } from './frame.ts';
import { openPicture, upright, within } from './picture.ts';

/** Throws where there is no decoder. */
export function thumbnail(content: Content, edge: number): Promise<Uint8Array> {
  return withFile(content, async (file) => {
    const picture = isVideo(file.format)
      ? sharp(await frameOf(file, await readVideo(file), edge))
      : await still(file, edge);
    return picture.flatten({ background: 'white' }).jpeg({ quality: 82 }).toBuffer();
  });
}

/** Whatever part of a damaged picture decodes is worth showing. */
async function still(file: MediaFile, edge: number): Promise<Sharp> {
  const { size, orientation } = inspectStill(file);
  return upright(within(await openPicture(file, size, edge, { failOn: 'none' }), edge), orientation);
}
