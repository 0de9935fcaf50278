import sharp, { type Sharp, type SharpOptions } from 'sharp';
import type { Comparison, Content } from '../../sync/media.ts';
import { frameOf } from '../decode/frame.ts';
import { limitPassedBy, openPicture, within } from '../decode/picture.ts';
import { isCutShort } from '../read/boxes.ts';
import { isVideo } from '../read/format.ts';
import { payloadsOf, QUANTISATION } from '../read/jpeg.ts';
import { type MediaFile, withFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import { surveyStill } from '../read/survey.ts';
import { readVideo, type VideoFacts } from '../read/video.ts';
import { Grey } from './grey.ts';
import { type Likeness, likenessOf } from './match.ts';

/** Below this share of the original's pixels along each side, a copy has far fewer. */
const LEAST_RESOLUTION = 0.8;
/** JPEG's coarsest shades are rounded to steps this large at quality 25, where blocks are plain to see. */
const RUINOUS_STEP = 26;
/** The original is kept larger, since the candidate may be a small part of it. */
const ORIGINAL_EDGE = 1200;
const CANDIDATE_EDGE = 560;

type Relation = Comparison['relation'];

const degraded = (evidence: string, relation: Relation = 'unknown'): Comparison => ({
  relation,
  degraded: true,
  evidence,
});
const fit = (evidence: string, relation: Relation = 'unknown'): Comparison => ({
  relation,
  degraded: false,
  evidence,
});

export function compare(candidate: Content, original: Content): Promise<Comparison> {
  return withFile(candidate, (next) => withFile(original, (previous) => compareFiles(next, previous)));
}

async function compareFiles(candidate: MediaFile, original: MediaFile): Promise<Comparison> {
  if (candidate.size === 0 && original.size > 0) return degraded('The new file is empty.');
  if (isCutShort(candidate) && !isCutShort(original)) return degraded('The end of the new file is missing.');
  const verdict = await (isVideo(original.format) ? compareVideos : compareStills)(candidate, original);
  if (verdict) return verdict;
  return isStartOf(candidate, original)
    ? degraded('The new file is only the start of the original.')
    : fit('The pictures could not be compared, and nothing suggests that the new one is damaged.');
}

/** Null where there is no decoding them. */
async function compareStills(candidate: MediaFile, original: MediaFile): Promise<Comparison | null> {
  const [size, originalSize] = [surveyStill(candidate).size, surveyStill(original).size];
  if (isVideo(candidate.format)) return fit('The new file is a video.', 'unrelated');
  if (limitPassedBy(candidate, size)) return null;
  if (limitPassedBy(original, originalSize)) return size && originalSize && byPixelCount(size, originalSize);

  // Some cameras write flaws that decoders only warn of. Their photos are held to the same lower standard.
  const flawless = await greyStill(original, originalSize, ORIGINAL_EDGE, 'warning');
  const before = flawless ?? (await greyStill(original, originalSize, ORIGINAL_EDGE, 'truncated'));
  if (!before) return null;
  const after = await greyStill(candidate, size, CANDIDATE_EDGE, flawless ? 'warning' : 'truncated');
  if (!after)
    return degraded('The new file is cut short or damaged: it cannot be opened, and the original can.');
  if (!size || !originalSize) return null;

  const likeness = likenessOf(after, before);
  const step = quantisationStep(candidate);
  const isRuined = step >= RUINOUS_STEP && step >= 3 * quantisationStep(original);
  // Ruin can leave too little of a plain picture to match.
  if (isRuined && (likeness || pixels(size) === pixels(originalSize))) {
    return degraded(
      'It is compressed so hard that it has lost much of the detail the original has.',
      likeness ? 'same' : 'unknown',
    );
  }
  return likeness
    ? byResolution(likeness, size, originalSize)
    : fit(`It is ${pixels(size)}, and not recognisably a reduced copy of the original.`, 'unrelated');
}

async function compareVideos(candidate: MediaFile, original: MediaFile): Promise<Comparison | null> {
  const before = await readVideo(original);
  if (!before.size) return null;
  if (!isVideo(candidate.format)) return degraded('The original is a video, and the new file is not.');
  const after = await readVideo(candidate);
  const frame = await greyFrame(original, before, ORIGINAL_EDGE);
  const nextFrame = await greyFrame(candidate, after, CANDIDATE_EDGE);
  const isBroken = frame ? !nextFrame : !after.size && candidate.format === original.format;
  if (isBroken || isStartOf(candidate, original)) {
    return degraded('The new video is cut short or damaged, and the original is not.');
  }
  if (!after.size) return null;
  // A trimmed video opens on another frame, so a match can clear a smaller video but is not needed to hold it.
  const likeness = frame && nextFrame && likenessOf(nextFrame, frame);
  return likeness ? byResolution(likeness, after.size, before.size) : byPixelCount(after.size, before.size);
}

function byResolution({ kind, span }: Likeness, size: Size, original: Size): Comparison {
  const edge = ({ width, height }: Size): number => Math.max(width, height);
  const resolution = edge(size) / (edge(original) * span);
  const subject = {
    whole: 'is the same picture',
    part: 'is a part of the same picture',
    featureless: 'looks the same',
  }[kind];
  const sizes = `${pixels(size)}, against the original's ${pixels(original)}`;
  if (resolution >= LEAST_RESOLUTION)
    return fit(`It ${subject}, with about as much detail: ${sizes}.`, 'same');
  const share = Math.max(1, Math.round(resolution ** 2 * 100));
  return degraded(
    `It ${subject}, with about ${share}% of the pixels${kind === 'part' ? ' for that part' : ''}: ${sizes}.`,
    'same',
  );
}

function byPixelCount(size: Size, original: Size): Comparison {
  const evidence = `It is ${pixels(size)}, against the original's ${pixels(original)}.`;
  const share = (size.width * size.height) / (original.width * original.height);
  return { relation: 'unknown', degraded: share < LEAST_RESOLUTION ** 2, evidence };
}

function pixels({ width, height }: Size): string {
  return `${width} × ${height}`;
}

/** The mean step of the ten coarsest brightness frequencies, or 0 for what is not an 8-bit JPEG. */
function quantisationStep(file: MediaFile): number {
  const tables = file.format === 'jpeg' ? payloadsOf(file, QUANTISATION) : [];
  const brightness = tables.find((table) => table[0] === 0)?.subarray(1, 11);
  return (brightness?.reduce((sum, step) => sum + step, 0) ?? 0) / 10;
}

/** Judged by both ends of the shorter file, so that a long video is not read through. */
function isStartOf(candidate: MediaFile, original: MediaFile): boolean {
  const length = candidate.head.length;
  const isSameAt = (offset: number): boolean =>
    candidate.read(offset, length).equals(original.read(offset, length));
  return candidate.size < original.size && isSameAt(0) && isSameAt(candidate.size - length);
}

function greyStill(
  file: MediaFile,
  size: Size | null,
  edge: number,
  failOn: SharpOptions['failOn'],
): Promise<Grey | null> {
  return greyOf(openPicture(file, size, { failOn, ignoreIcc: true }), edge);
}

function greyFrame(file: MediaFile, video: VideoFacts, edge: number): Promise<Grey | null> {
  return greyOf(
    frameOf(file, video, edge, 0).then((frame) => sharp(frame)),
    edge,
  );
}

/** Null if it does not decode. Which way up it is does not matter, since matching tries every way. */
async function greyOf(picture: Promise<Sharp>, edge: number): Promise<Grey | null> {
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
