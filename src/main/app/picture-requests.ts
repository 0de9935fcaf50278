import type { PictureSize } from '../../shared/ipc/pictures.ts';
import type { App } from './app.ts';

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
}

/** Null for anything that is not there. No request is ever made into a path. */
export async function answerMedia(app: App, request: MediaRequest): Promise<MediaReply | null> {
  const { host, pathname } = new URL(request.url);
  const [, size, id] = /^\/(tile|large)\/([^/]+)$/.exec(pathname) ?? [];
  const body =
    host === 'picture' && id && (await app.pictures.get(decodeURIComponent(id), size as PictureSize));
  return body ? { status: 200, headers: { 'Content-Type': 'image/jpeg' }, body } : null;
}
