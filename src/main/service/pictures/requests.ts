import { parse as parseRanges } from 'range-parser';
import { type PictureSize, SCHEME } from '../../../shared/ipc/pictures.ts';
import { extensionOf, mediaKindOf } from '../../../shared/media-kind.ts';
import type { Pictures } from './pictures.ts';
import { type Source, VIEW_LIMITS } from './sources.ts';

/** A request by the page for anything but its own files. */
export interface MediaRequest {
  url: string;
  /** The `Range` header. */
  range: string | null;
}

export interface MediaReply {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
  /** The `Range` that the body goes on with, where the headers promise more than this piece. */
  rest?: string;
}

const ADDRESS = new RegExp(`^${SCHEME}://(?:picture/(tile|large|full)|video)/([^/]+)$`);
const VIDEO_PIECE = 4 * 1024 * 1024;
/** Formats that Chromium draws by itself, so that at full size it is the original that is seen. */
const DRAWN_AS_IS: Record<string, string> = {
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  png: 'image/png',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** Null for anything that is not there. No request is ever made into a path. */
export async function answerMedia(
  pictures: Pictures,
  { url, range }: MediaRequest,
): Promise<MediaReply | null> {
  const [, size, id] = ADDRESS.exec(url) ?? [];
  const source = id && (await pictures.sources.find(decodeURIComponent(id)));
  if (!source) return null;
  return size ? picture(pictures, source, size as PictureSize) : video(pictures, source, range);
}

async function picture(pictures: Pictures, source: Source, size: PictureSize): Promise<MediaReply | null> {
  const asIs = size === 'full' && source.size <= VIEW_LIMITS.photo && DRAWN_AS_IS[extensionOf(source.name)];
  const body = await (asIs
    ? pictures.openFiles.read(source, 0, source.size - 1)
    : pictures.get(source, size));
  return body && { status: 200, headers: { 'Content-Type': asIs || 'image/jpeg' }, body };
}

async function video(pictures: Pictures, source: Source, range: string | null): Promise<MediaReply | null> {
  if (mediaKindOf(source.name) !== 'video') return null;
  const [asked] = parseRanges(source.size, range ?? 'bytes=0-').ranges;
  if (!asked) {
    return { status: 416, headers: { 'Content-Range': `bytes */${source.size}` }, body: new Uint8Array() };
  }
  const end = Math.min(asked.end, asked.start + VIDEO_PIECE - 1);
  const body = await (source.slice?.(asked.start, end + 1) ??
    pictures.openFiles.read(source, asked.start, end));
  // Outside HTTP, Chromium takes the end of a short answer for the end of the file.
  const headers = {
    // The player finds the real container by itself.
    'Content-Type': 'video/mp4',
    'Accept-Ranges': 'bytes',
    'Content-Length': String(asked.end - asked.start + 1),
    'Content-Range': `bytes ${asked.start}-${asked.end}/${source.size}`,
  };
  return { status: 206, headers, body, rest: end < asked.end ? `bytes=${end + 1}-${asked.end}` : undefined };
}
