import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';
import { packagePath } from '../../common/package-path.ts';
import { type PictureSize, SCHEME } from '../../shared/ipc/pictures.ts';
import type { Pictures } from '../app/pictures.ts';

export const PAGE_URL = `${SCHEME}://app/index.html`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  `img-src 'self' ${SCHEME}://picture`,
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
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page by a list of its files, and pictures by id: no request is ever made into a path. */
export function serveProtocol(pictures: Pictures): void {
  const root = packagePath('out', 'renderer');
  const files = new Map(
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => extname(name) in TYPES)
      .map((name) => [`/${name.replaceAll('\\', '/')}`, join(root, name)]),
  );

  async function answer({ host, pathname }: URL): Promise<Response | undefined> {
    const file = host === 'app' && files.get(pathname);
    if (file) return respond(await readFile(file), TYPES[extname(file)]);
    const [, size, id] = /^\/(tile|large)\/([^/]+)$/.exec(pathname) ?? [];
    const picture =
      host === 'picture' && id && (await pictures.get(decodeURIComponent(id), size as PictureSize));
    return picture ? respond(picture, 'image/jpeg') : undefined;
  }

  protocol.handle(SCHEME, async (request) => {
    // A picture that cannot be had just now, as of an unplugged phone, shows as a placeholder.
    const response = await answer(new URL(request.url)).catch(() => undefined);
    return response ?? new Response(null, { status: 404 });
  });
}

function respond(bytes: Uint8Array, type = 'application/octet-stream'): Response {
  return new Response(bytes as Uint8Array<ArrayBuffer>, {
    headers: { 'Content-Type': type, 'Content-Security-Policy': POLICY, 'X-Content-Type-Options': 'nosniff' },
  });
}
