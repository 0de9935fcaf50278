import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { findFfmpeg, NO_FFMPEG } from '../find-ffmpeg.ts';
import type { Content } from '../media.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { VideoFacts } from '../read/video.ts';
import { Refusal } from './refusal.ts';

const TIMEOUT_MS = 30_000;
const MOST_FRAME_PIXELS = 8192 * 8192;
const MOST_TINY_FRAMES = 2000;

/** HLG and PQ look washed out unless mapped to ordinary brightness. Not every ffmpeg has zscale. */
const TONE_MAP =
  'zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,zscale=t=iec61966-2-1,format=gbrp';

/** An upright PNG within `edge`, from a little way in, since many videos open on black. */
export async function frameOf(
  file: MediaFile,
  video: VideoFacts,
  edge: number,
  at = Math.min(1, (video.seconds ?? 0) / 3),
): Promise<Buffer> {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) throw new Refusal(NO_FFMPEG);
  const fit = fitWithin(edge);
  const filters = video.hdr ? [`${fit},${TONE_MAP}`, fit] : [fit];

  return asPath(file.content, async (path) => {
    for (const seconds of new Set([at, 0])) {
      for (const filter of filters) {
        const args = [
          ...inputOf(file, path, seconds),
          ...['-frames:v', '1', '-vf', filter, '-pix_fmt', 'rgb24'],
          ...['-c:v', 'png', '-compression_level', '0', '-f', 'image2pipe', 'pipe:1'],
        ];
        const frame = await outputOf(ffmpeg, args);
        if (frame?.length) return frame;
      }
    }
    throw new Error('ffmpeg found no frame');
  });
}

/** A filter that gives square pixels and even sides, and never enlarges. */
export function fitWithin(edge: number): string {
  const side = (length: string): string =>
    `'max(2,2*round(${length}*min(1,${edge - (edge % 2)}/max(iw*sar,ih))/2))'`;
  return `scale=${side('iw*sar')}:${side('ih')}`;
}

export interface Stretch {
  /** Each frame is squeezed into a square with this side. */
  side: number;
  /** In seconds. */
  start: number;
  length: number;
  /** Decodes key frames only, which is far quicker. Each is repeated until the next. */
  keysOnly: boolean;
}

/** Greyscale frames at even steps, each with its time. None if ffmpeg is missing, fails or takes too long. */
export async function tinyFramesOf(
  file: MediaFile,
  { side, start, length, keysOnly }: Stretch,
): Promise<{ at: number; shades: Buffer }[]> {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) return [];
  const rate = keysOnly ? Math.min(2, MOST_TINY_FRAMES / length) : 30;
  const output = await asPath(file.content, (path) =>
    outputOf(ffmpeg, [
      ...(keysOnly ? ['-skip_frame', 'nokey'] : []),
      ...inputOf(file, path, start),
      ...['-t', length.toFixed(3), '-vf', `scale=${side}:${side}:flags=area,fps=${rate}:start_time=0`],
      ...['-pix_fmt', 'gray', '-f', 'rawvideo', 'pipe:1'],
    ]),
  );
  if (!output) return [];
  const size = side * side;
  return Array.from({ length: Math.floor(output.length / size) }, (_, index) => ({
    at: start + index / rate,
    shades: output.subarray(index * size, (index + 1) * size),
  }));
}

/** The demuxer is named and the path made a file URL, so neither a name nor a playlist can lead elsewhere. */
export function inputOf(file: MediaFile, path: string, seconds: number): string[] {
  return [
    ...['-nostdin', '-v', 'quiet', '-max_pixels', `${MOST_FRAME_PIXELS}`, '-ss', seconds.toFixed(3)],
    ...['-protocol_whitelist', 'file', '-f', file.format, '-i', `file:${path}`, '-map', '0:V:0'],
  ];
}

function outputOf(program: string, args: string[]): Promise<Buffer | null> {
  return promisify(execFile)(program, args, {
    encoding: 'buffer',
    maxBuffer: MOST_FRAME_PIXELS * 4,
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  }).then(
    ({ stdout }) => stdout,
    () => null,
  );
}

/** An MP4's index may be at its end, so ffmpeg cannot take one through a pipe. */
export async function asPath<T>(content: Content, use: (path: string) => Promise<T>): Promise<T> {
  if (typeof content === 'string') return use(resolve(content));
  const dir = await mkdtemp(join(tmpdir(), 'albumen-video-'));
  try {
    await writeFile(join(dir, 'video'), content);
    return await use(join(dir, 'video'));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
