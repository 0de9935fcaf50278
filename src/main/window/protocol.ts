import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { ReadableStream } from 'node:stream/web';
import { protocol } from 'electron';
import { packagePath } from '../../common/package-path.ts';
import { SCHEME } from '../../shared/ipc/pictures.ts';
import type { MediaReply, MediaRequest } from '../service/pictures/requests.ts';

export const PAGE_URL = `${SCHEME}://app/index.html`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  `img-src 'self' ${SCHEME}://picture`,
  `media-src ${SCHEME}://video blob:`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Must be called before Electron is ready. */
export function declareProtocol(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true, stream: true } },
  ]);
}

/** Serves the built page by a list of its files, and pictures and videos by id: no request is ever made into a path. */
export function serveProtocol(media: (request: MediaRequest) => Promise<MediaReply | null>): void {
  const root = packagePath('out', 'renderer');
  const files = new Map(
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => extname(name) in TYPES)
      .map((name) => [`/${name.replaceAll('\\', '/')}`, join(root, name)]),
  );

  async function answer({ url, headers }: Request): Promise<MediaReply | null> {
    const { host, pathname } = new URL(url);
    if (host !== 'app') return media({ url, range: headers.get('Range') });
    const file = files.get(pathname);
    if (!file) return null;
    return {
      status: 200,
      headers: { 'Content-Type': TYPES[extname(file)] ?? '' },
      body: await readFile(file),
    };
  }

  /** A piece is fetched only when the page has taken the one before. */
  async function* piecesOf(url: string, first: MediaReply): AsyncGenerator<Uint8Array> {
    yield first.body;
    for (let range = first.rest; range; ) {
      const next = await media({ url, range });
      if (!next) throw new Error('The rest of the video could not be read.');
      yield next.body;
      range = next.rest;
    }
  }

  protocol.handle(SCHEME, async (request) => {
    const reply = await answer(request).catch(() => null);
    if (!reply) return new Response(null, { status: 404 });
    const body = reply.rest ? ReadableStream.from(piecesOf(request.url, reply)) : reply.body;
    return new Response(body as BodyInit, {
      status: reply.status,
      headers: { ...reply.headers, 'Content-Security-Policy': POLICY, 'X-Content-Type-Options': 'nosniff' },
    });
  });
}
