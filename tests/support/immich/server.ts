import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ZodError } from 'zod';
import { listen } from '../ports.ts';
import { ANY_KEY, KEYLESS, ROUTES } from './routes.ts';
import { invalid, type Reply, refusal } from './shapes.ts';
import { Store } from './store.ts';

export interface Call {
  /** Such as `GET /assets/:id`. */
  route: string;
  id: string;
  /** JSON, or a form's fields. A fault may change it before Immich sees it. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whichever fields their route has
  body: any;
  hasKey: boolean;
}

/** What stands between the client and Immich: another answer, or a cut before or after Immich acts. */
export type Fault = (call: Call) => Reply | 'lose the request' | 'lose the reply' | undefined;

export type Immich = Awaited<ReturnType<typeof startImmich>>;

const VERSIONS = { 2: { major: 2, minor: 5, patch: 6 }, 3: { major: 3, minor: 2, patch: 2 } };
const ID = /[0-9a-f]{8}-[0-9a-f-]{27}/;

/** The permissions that a key for Albumen is made with. */
export const GRANTED = [
  ...['upload', 'read', 'view', 'download', 'delete', 'copy'].map((verb) => `asset.${verb}`),
  ...['album.create', 'album.read', 'albumAsset.create', 'albumAsset.delete', 'user.read'],
];

/** A stand-in for Immich on the loopback address, with the habits that a client must allow for. */
export async function startImmich({ version, now = Date.now }: { version: 2 | 3; now?: () => number }) {
  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (Number(request.headers['content-length']) > immich.largestRequest) {
      // As nginx does: at once, while the body is still coming.
      return respond(response, { status: 413, body: '<h1>413 Request Entity Too Large</h1>' });
    }
    const { pathname, searchParams: query } = new URL(request.url, immich.url);
    const route = `${request.method} ${pathname.replace(/^\/api/, '').replace(ID, ':id')}`;
    const hasKey = 'x-api-key' in request.headers;
    const call: Call = { route, id: ID.exec(pathname)?.[0] ?? '', body: await bodyOf(request), hasKey };
    immich.calls.push(call);
    const fault = immich.fault?.(call);
    if (fault === 'lose the request') return response.destroy();
    const reply = typeof fault === 'object' ? fault : answer(call, request, query);
    return fault === 'lose the reply' ? response.destroy() : respond(response, reply);
  }

  function answer(
    { route, id, body }: Call,
    { headers, url }: IncomingMessage,
    query: URLSearchParams,
  ): Reply {
    if (!url.startsWith('/api/')) return { status: 200, body: '<!doctype html><title>Immich</title>' };
    // Express answers HEAD with the handler for GET.
    const found = ROUTES[route.replace(/^HEAD/, 'GET')];
    if (!found) return refusal(404, `Cannot ${route}`);
    const [permission, handle] = found;
    const { store, version } = immich;
    const isOwner = headers['x-api-key'] === immich.ownerKey;
    const permissions = isOwner ? ['all'] : immich.permissions;
    if (permission !== KEYLESS && !isOwner && headers['x-api-key'] !== immich.key)
      return refusal(401, 'Invalid API key');
    if (![KEYLESS, ANY_KEY, ...permissions].includes(permission) && !permissions.includes('all')) {
      return refusal(403, `Missing required permission: ${permission}`);
    }
    try {
      return handle({ store, version, permissions, id, query, headers, body });
    } catch (thrown) {
      if (thrown instanceof ZodError) return invalid(version.major, thrown);
      if (thrown instanceof Error) throw thrown;
      return thrown as Reply;
    }
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      if (!request.readableAborted) throw error;
    });
  });

  const immich = {
    url: `http://127.0.0.1:${await listen(server)}`,
    /** Changing it revokes the old one. */
    key: randomBytes(16).toString('hex'),
    permissions: [...GRANTED],
    /** May do anything, as the person can in Immich's own pages. */
    ownerKey: randomBytes(16).toString('hex'),
    version: { ...VERSIONS[version] },
    store: new Store(now),
    calls: [] as Call[],
    fault: undefined as Fault | undefined,
    /** The limit of a proxy in front of it, in bytes. */
    largestRequest: Number.POSITIVE_INFINITY,
    callsTo: (route: string) => immich.calls.filter((call) => call.route === route),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return immich;
}

async function bodyOf(request: IncomingMessage) {
  const type = request.headers['content-type'] ?? '';
  const bytes = await buffer(request);
  if (type === 'application/json') return JSON.parse(String(bytes));
  if (!type.startsWith('multipart/form-data')) return undefined;
  const fields: Record<string, unknown> = {};
  for (const [field, value] of await new Response(bytes, { headers: { 'content-type': type } }).formData()) {
    // A `filename` that has come so far names any file, even a sidecar.
    fields[field] =
      typeof value === 'string'
        ? value
        : { name: fields.filename ?? value.name, bytes: Buffer.from(await value.bytes()) };
  }
  return fields;
}

function respond(response: ServerResponse, { status, body, headers }: Reply) {
  const isJson = typeof body !== 'string' && !Buffer.isBuffer(body);
  const type = isJson ? 'application/json' : typeof body === 'string' ? 'text/html' : 'image/jpeg';
  const length = Buffer.isBuffer(body) && { 'content-length': body.length };
  response
    .writeHead(status, { 'content-type': type, ...length, ...headers })
    .end(isJson ? JSON.stringify(body) : body);
}
