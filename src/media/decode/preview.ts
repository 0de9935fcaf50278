import { isDeepStrictEqual } from 'node:util';
import sharp from 'sharp';
import { extensionOf, isRaw, isScreenshot } from '../../shared/media-kind.ts';
import type { CaptureTime } from '../../shared/photo.ts';
import type { Content, PreviewResult, Stamp } from '../media.ts';
import { isCutShort } from '../read/boxes.ts';
import { isVideo } from '../read/format.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { type MediaFile, withFile } from '../read/media-file.ts';
import { pictureDigestOf } from '../read/picture-digest.ts';
import { assemble, type Draft } from './assemble.ts';
import { draftPhoto } from './photo-draft.ts';
import { draftPoster } from './poster-draft.ts';
import { draftRaw } from './raw-draft.ts';
import { Refusal } from './refusal.ts';
import { draftScreenshot } from './screenshot-draft.ts';

/** A preview must be at most this share of its original's size. */
const WORTHWHILE = 0.75;

/** These are JPEG or MP4 inside, but their viewers cannot use a flat preview. */
const IMMERSIVE = ['mpo', 'insp', 'insv'];

/** Throws if the file does not decode. */
export async function preview(
  content: Content,
  stamp: Stamp,
  edge: number,
  taken?: CaptureTime,
): Promise<PreviewResult> {
  try {
    return { made: true, bytes: await withFile(content, (file) => previewOf(file, stamp, edge, taken)) };
  } catch (error) {
    if (error instanceof Refusal) return { made: false, reason: error.reason };
    throw error;
  }
}

async function previewOf(file: MediaFile, stamp: Stamp, edge: number, taken?: CaptureTime): Promise<Buffer> {
  if (file.size === 0) throw new Refusal({ code: 'empty' });
  if (isCutShort(file)) throw new Refusal({ code: 'cut-short' });
  if (IMMERSIVE.includes(extensionOf(stamp.name))) throw new Refusal({ code: 'immersive' });
  const draft = await draftOf(file, stamp, edge, taken);
  const bytes = assemble(draft, stamp, await withFile(draft.jpeg, pictureDigestOf));
  if (bytes.length > file.size * WORTHWHILE) throw new Refusal({ code: 'already-small' });
  if (!(await readsBack(bytes, draft, stamp))) throw new Refusal({ code: 'metadata-lost' });
  return bytes;
}

/** A person chooses kinds by name, so a PNG or raw file that is named as a JPEG is refused as a photo. */
function draftOf(
  file: MediaFile,
  { name, origin }: Stamp,
  edge: number,
  taken?: CaptureTime,
): Promise<Draft> {
  const { format } = file;
  const given = origin === 'download' ? taken : undefined;
  if (isVideo(format)) return draftPoster(file, name, edge, taken);
  if (isScreenshot(name) && ['png', 'webp', 'jpeg'].includes(format)) return draftScreenshot(file, given);
  if (isRaw(name) && ['tiff', 'unknown'].includes(format)) return draftRaw(file, name, edge, given);
  return draftPhoto(file, edge, given);
}

/** Reads the finished bytes as a gallery and a later sync will. */
async function readsBack(bytes: Buffer, draft: Draft, stamp: Stamp): Promise<boolean> {
  const picture = sharp(bytes, { failOn: 'warning', ignoreIcc: true });
  const { icc, exif } = await picture.metadata();
  // Every pixel is decoded, though one channel is kept. A reduced decode would miss damage near the end.
  await picture.extractChannel(0).raw().toBuffer();
  const { marking, captured, orientation } = await withFile(bytes, inspectStill);
  // The seal is looked for only in the first `STAMP_REACH` bytes, so this also checks the stamp's position.
  return isDeepStrictEqual(
    [marking, captured, orientation, icc, exif !== undefined],
    [{ stamp, sealed: true }, draft.captured, draft.orientation, draft.icc, draft.exif !== undefined],
  );
}
