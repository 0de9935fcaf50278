import { call } from '../../lib/calls.ts';

/** How many seconds are converted before they are needed. */
const AHEAD = 10;
/** A conversion begins this many seconds early, so that the time sought is inside it even at the very end. */
const LEAD = 1;

/**
 * Feeds the element what ffmpeg makes of the video, until `signal` ends it. The element's own controls seek:
 * a time outside what has arrived starts the conversion again from there.
 */
export async function playConverted(
  video: HTMLVideoElement,
  picture: string,
  signal: AbortSignal,
): Promise<void> {
  const id = crypto.randomUUID();
  signal.addEventListener('abort', () => void call('video.close', id));
  const { seconds, type } = await call('video.open', { id, picture });
  signal.throwIfAborted();
  const source = new MediaSource();
  video.src = URL.createObjectURL(source);
  await next(source, 'sourceopen');
  URL.revokeObjectURL(video.src);
  source.duration = seconds ?? Number.POSITIVE_INFINITY;
  const buffer = source.addSourceBuffer(type);

  /** How far it can play on. Null if the present time has not arrived. */
  function ahead(): number | null {
    const { buffered, currentTime } = video;
    const end =
      buffered.length > 0 && buffered.start(0) <= currentTime + 0.1 ? buffered.end(buffered.length - 1) : -1;
    return end < currentTime ? null : end - currentTime;
  }
  let start = 0;
  let restart = true;
  const onSeeking = (): void => {
    // What is buffered may still be from before the last seek.
    if (!restart && video.currentTime >= start && ahead() !== null) return;
    start = Math.max(0, video.currentTime - LEAD);
    restart = true;
  };
  video.addEventListener('seeking', onSeeking, { signal });

  while (!signal.aborted) {
    const from: number | undefined = restart ? start : undefined;
    restart = false;
    if (from !== undefined) {
      buffer.remove(0, Number.POSITIVE_INFINITY);
      await next(buffer, 'updateend');
      buffer.abort();
      buffer.timestampOffset = from;
    } else if (source.readyState === 'ended' || (ahead() ?? 0) > AHEAD) {
      await next(video, 'timeupdate', 'seeking');
      continue;
    }
    const piece = await call('video.read', { id, from });
    if (restart) continue;
    if (piece) {
      buffer.appendBuffer(piece as BufferSource);
      await next(buffer, 'updateend');
    } else source.endOfStream();
  }
}

function next(target: EventTarget, ...types: string[]): Promise<void> {
  const heard = new AbortController();
  return new Promise<void>((resolve) => {
    for (const type of types) target.addEventListener(type, () => resolve(), { signal: heard.signal });
  }).finally(() => heard.abort());
}
