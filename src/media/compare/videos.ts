import sharp from 'sharp';
import { frameOf, tinyFramesOf } from '../decode/frame.ts';
import type { Comparison } from '../media.ts';
import { isVideo } from '../read/format.ts';
import type { MediaFile } from '../read/media-file.ts';
import { readVideo, type VideoFacts } from '../read/video.ts';
import { CANDIDATE_EDGE, greyOf, ORIGINAL_EDGE } from './decode.ts';
import { correlation, Grey } from './grey.ts';
import { type Likeness, likenessOf, orientationsOf } from './match.ts';
import {
  byLikeness,
  byPixelCount,
  degraded,
  fit,
  hasFarFewerPixels,
  isStartOf,
  TAKEN_AT_ANOTHER_TIME,
  timingOf,
} from './verdicts.ts';

interface Video extends VideoFacts {
  file: MediaFile;
}

/** The side of the frames that are searched for where a trimmed video begins. */
const TINY = 32;
/** In seconds: a longer stretch is searched by its key frames first. */
const LONGEST_FULL_SEARCH = 4;

/** Null where the container cannot be read. */
export async function compareVideos(candidate: MediaFile, original: MediaFile): Promise<Comparison | null> {
  const before: Video = { ...(await readVideo(original)), file: original };
  if (!before.size) return null;
  if (!isVideo(candidate.format)) return degraded({ code: 'copy-not-video' });
  const after: Video = { ...(await readVideo(candidate)), file: candidate };
  // Many videos open on black.
  const at = Math.min(1, (after.seconds ?? 0) / 3);
  const [frame, nextFrame] = [
    await greyFrame(before, ORIGINAL_EDGE, at),
    await greyFrame(after, CANDIDATE_EDGE, at),
  ];
  const isBroken = frame ? !nextFrame : !after.size && candidate.format === original.format;
  if (isBroken || isStartOf(candidate, original)) {
    return degraded({ code: 'video-cut-short' });
  }
  if (!after.size) return null;

  // An editor may move the capture time by what it trims.
  const timing = timingOf(after.captured, before.captured, Math.ceil(before.seconds ?? 0));
  if (timing === 'different' && !hasFarFewerPixels(after.size, before.size)) return TAKEN_AT_ANOTHER_TIME;
  if (!frame || !nextFrame) return byPixelCount(timing, after.size, before.size);

  const trimmed = (before.seconds ?? 0) - (after.seconds ?? 0);
  const opening = likenessOf(nextFrame, frame);
  const isSettled = opening?.kind === 'whole' || trimmed <= 0;
  const likeness = isSettled ? opening : ((await likenessWithin(before, nextFrame, at, trimmed)) ?? opening);
  if (likeness) return byLikeness(likeness, timing, after.size, before.size);
  return timing === 'same'
    ? byPixelCount(timing, after.size, before.size)
    : fit({ code: 'video-unmatched' }, 'unrelated');
}

/** Matches a frame with the one most like it in the `seconds` of a video after `from`. */
async function likenessWithin(
  video: Video,
  frame: Grey,
  from: number,
  seconds: number,
): Promise<Likeness | null> {
  const views = orientationsOf(
    frame
      .shrunk(TINY * 2)
      .blurred()
      .resampled(TINY, TINY),
  ).map((view) => view.detail().pixels);
  async function likeliest(start: number, length: number, keysOnly: boolean): Promise<number | undefined> {
    let best: { at: number; score: number } | undefined;
    for (const { at, shades } of await tinyFramesOf(video.file, { side: TINY, start, length, keysOnly })) {
      const { pixels } = new Grey(TINY, TINY, Float32Array.from(shades)).detail();
      const score = Math.max(...views.map((view) => correlation(view, pixels)));
      if (!best || score > best.score) best = { at, score };
    }
    return best?.at;
  }

  const near = seconds > LONGEST_FULL_SEARCH ? await likeliest(from, seconds + 1, true) : undefined;
  const start = near === undefined ? from : Math.max(from, near - LONGEST_FULL_SEARCH / 2);
  const at = await likeliest(start, Math.min(seconds, LONGEST_FULL_SEARCH) + 0.2, false);
  const found = at === undefined ? null : await greyFrame(video, ORIGINAL_EDGE, at);
  return found && likenessOf(frame, found);
}

function greyFrame(video: Video, edge: number, at: number): Promise<Grey | null> {
  return greyOf(
    frameOf(video.file, video, edge, at).then((frame) => sharp(frame)),
    edge,
  );
}
