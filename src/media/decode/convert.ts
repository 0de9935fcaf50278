import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import { AlbumenError } from '../../shared/errors.ts';
import { findFfmpeg, INSTALL_FFMPEG } from '../find-ffmpeg.ts';
import type { Content } from '../media.ts';
import { isVideo } from '../read/format.ts';
import { withFile } from '../read/media-file.ts';
import { asPath, fitWithin, inputOf } from './frame.ts';

const EDGE = 1920;
const PROBE_TIMEOUT_MS = 30_000;
const PROCESS = { killSignal: 'SIGKILL', windowsHide: true } as const;

/** A video that ffmpeg converts as it is watched, to fragmented MP4. The result is never stored. */
export interface Convertible {
  /** Null where the file does not say. */
  seconds: number | null;
  /** The MIME type of what `from` gives, with its codecs. */
  type: string;
  /** Its times count from `start`. ffmpeg waits while nothing is read, and is ended by `signal`. */
  from(start: number, signal: AbortSignal): AsyncIterator<Uint8Array, undefined>;
}

/** Rejects if ffmpeg is missing or cannot decode the video. */
export async function withConvertible<T>(
  content: Content,
  signal: AbortSignal,
  use: (video: Convertible) => Promise<T>,
): Promise<T> {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) {
    const advice = `Install it (for example with “${INSTALL_FFMPEG}”), then start Albumen again.`;
    throw new AlbumenError('file-unavailable', 'This video needs ffmpeg to play.', advice);
  }
  return withFile(content, async (file) => {
    if (!isVideo(file.format)) throw unplayable();
    return asPath(content, async (path) => {
      const { seconds, sound } = await probe(ffmpeg, inputOf(file, path, 0), signal);
      const argsFrom = (start: number): string[] => [
        ...inputOf(file, path, start),
        ...['-vf', fitWithin(EDGE), '-r', '30', '-pix_fmt', 'yuv420p'],
        ...['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '21', '-g', '15'],
        ...(sound ? ['-map', sound, '-c:a', 'aac', '-ac', '2', '-ar', '48000'] : []),
        // The player stalls where one track ends before the other.
        ...(sound && seconds ? ['-af', 'apad', '-t', (seconds - start).toFixed(3)] : []),
        ...['-map_metadata', '-1', '-map_chapters', '-1'],
        ...['-movflags', 'frag_keyframe+empty_moov+default_base_moof', '-f', 'mp4', 'pipe:1'],
      ];
      return use({
        seconds,
        type: `video/mp4; codecs="avc1.42C028${sound ? ',mp4a.40.2' : ''}"`,
        from: (start, signal) => piecesOf(ffmpeg, argsFrom(start), signal),
      });
    });
  });
}

/**
 * Decodes one frame. `sound` is the first audio stream in a known format. ffprobe would say more, but is not
 * installed everywhere that ffmpeg is.
 */
async function probe(
  ffmpeg: string,
  input: string[],
  signal: AbortSignal,
): Promise<{ seconds: number | null; sound: string | undefined }> {
  const args = [...input, '-v', 'info', '-frames:v', '1', '-f', 'null', '-'];
  const options = { ...PROCESS, signal, timeout: PROBE_TIMEOUT_MS };
  const { stderr } = await promisify(execFile)(ffmpeg, args, options).catch((cause: unknown) => {
    throw unplayable(cause);
  });
  const clock = /^ {2}Duration: (\d+):(\d+):([\d.]+)/m.exec(stderr)?.slice(1) ?? [];
  return {
    seconds: clock.reduce((sum, part) => sum * 60 + Number(part), 0) || null,
    sound: /^ +Stream #(0:\d+)\S*: Audio: (?!none)/m.exec(stderr)?.[1],
  };
}

async function* piecesOf(
  ffmpeg: string,
  args: string[],
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, undefined> {
  const child = spawn(ffmpeg, args, { ...PROCESS, signal, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = new Promise((resolve) => child.on('error', resolve).on('close', resolve));
  // Copied, because posting a view to another thread would send all of its buffer.
  for await (const piece of child.stdout) yield new Uint8Array(piece);
  if ((await ended) !== 0 && !signal.aborted) throw unplayable();
}

function unplayable(cause?: unknown): AlbumenError {
  const advice = 'It may be damaged, or in a format that this ffmpeg lacks. Try it in another player.';
  return new AlbumenError('file-unavailable', 'ffmpeg could not play this video.', advice, { cause });
}
