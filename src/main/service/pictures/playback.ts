import { once } from 'node:events';
import type { Convertible } from '../../../media/decode/convert.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { ConvertedVideo } from '../../../shared/ipc/photos.ts';
import { type Core, Part } from '../part.ts';
import type { Pictures } from './pictures.ts';

interface Playing {
  id: string;
  closing: AbortController;
  video: Promise<Convertible>;
  conversion?: { pieces: ReturnType<Convertible['from']>; stopping: AbortController };
}

type Needs = { pictures: Pictures };

/** The video that the window is playing through ffmpeg. There is at most one, and one process for it. */
export class Playback extends Part<Needs> {
  #playing: Playing | undefined;

  constructor(parts: Core & Needs) {
    super(parts);
    // A page that was reloaded has not closed its video.
    parts.events.on('libraryClosing', () => this.close()).on('firstPaint', () => this.close());
  }

  /** The page chooses `id`, so that it can close a video that is still being fetched. */
  async open(id: string, picture: string): Promise<ConvertedVideo> {
    this.close();
    const closing = new AbortController();
    const video = Promise.withResolvers<Convertible>();
    this.#playing = { id, closing, video: video.promise };
    this.#hold(picture, closing.signal, video.resolve).catch(video.reject);
    const { seconds, type } = await video.promise;
    return { seconds, type };
  }

  /** The next piece, or null after the last. With `from`, it begins again at that second. */
  async read(id: string, from?: number): Promise<Uint8Array | null> {
    const playing = this.#playing;
    if (playing?.id !== id) throw gone();
    const video = await playing.video;
    if (from !== undefined) {
      playing.conversion?.stopping.abort();
      const stopping = new AbortController();
      const signal = AbortSignal.any([stopping.signal, playing.closing.signal]);
      playing.conversion = { pieces: video.from(from, signal), stopping };
    }
    return (await playing.conversion?.pieces.next())?.value ?? null;
  }

  /** That video, or whichever is open. */
  close(id = this.#playing?.id): void {
    if (this.#playing?.id !== id) return;
    this.#playing?.closing.abort();
    this.#playing = undefined;
  }

  async #hold(picture: string, signal: AbortSignal, onOpen: (video: Convertible) => void): Promise<void> {
    const closed = once(signal, 'abort');
    const { sources, openFiles } = this.parts.pictures;
    const { withConvertible } = await import('../../../media/decode/convert.ts');
    const source = await sources.find(picture);
    if (!source || signal.aborted) throw gone();
    await openFiles.hold(source, (content) =>
      withConvertible(content, signal, (video) => {
        onOpen(video);
        return closed;
      }),
    );
  }
}

function gone(): AlbumenError {
  return new AlbumenError('stale', 'This video is no longer open.', 'Close it, and open it again.');
}
