import { hash } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AlbumenError } from '../../shared/errors.ts';
import { type Grant, guardFor, requireRole } from '../access/grants.ts';
import { COMMIT_WITH_BYTES } from '../protocol/limits.ts';
import { hasBody, PATH_FIELD, ROUTES, type Route, type RouteName } from '../protocol/routes.ts';
import { fromWire, parseRequest, toWire } from '../protocol/wire.ts';
import type { Storage } from '../storage.ts';
import { type Call, HANDLERS } from './handlers.ts';
import { createSignIn } from './sign-in.ts';
import { SlowWork, STILL_WORKING } from './slow-work.ts';
import { Thumbnails } from './thumbnails.ts';

declare module 'fastify' {
  interface FastifyRequest {
    grant: Grant | null;
    bytes: Buffer | null;
  }
  interface FastifyContextConfig {
    routeName?: RouteName;
  }
}

/** Adds every route of the protocol. */
export function addApi(app: FastifyInstance, storage: Storage, patienceMs: number): void {
  const signIn = createSignIn(storage);
  const thumbnails = new Thumbnails();
  const slowWork = new SlowWork(patienceMs);
  app.decorateRequest('grant', null).decorateRequest('bytes', null);
  addParsers(app);
  app.addHook('onClose', async () => {
    await slowWork.settled();
    await thumbnails.close();
  });

  async function answer(name: RouteName, request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const route: Route = ROUTES[name];
    const grant = request.grant as Grant;
    const given = hasBody(route) ? request.body : request.query;
    const input = parseRequest(
      route.input,
      fromWire({ ...(given as object), ...(request.params as object) }),
    );
    // What a viewer's read writes is only the damage it found, which needs no permission.
    const workspace = storage.workspace(
      grant,
      route.role === 'viewer' ? undefined : guardFor(grant, route.role),
    );
    const call: Call = { storage, thumbnails, grant, workspace, bytes: request.bytes ?? undefined, reply };
    const work = (): Promise<unknown> => HANDLERS[name](call, input as never);

    const result = await (route.slow && !call.bytes
      ? slowWork.join(hash('sha256', JSON.stringify([grant.tokenId, name, input])), work)
      : work());
    if (result === STILL_WORKING) return reply.status(202).send({});
    if (typeof route.output !== 'string') return toWire(result ?? {});
    return result ? reply.type(route.output).send(result) : reply.status(204).send();
  }

  for (const [routeName, route] of Object.entries(ROUTES) as [RouteName, Route][]) {
    app.route({
      method: route.method,
      url: route.path.replace(PATH_FIELD, ':$1'),
      config: { routeName },
      // Before the body is read, so that a stranger cannot make the server hold one.
      async onRequest(request, reply) {
        // A read-back has to come from storage itself, and nothing here is for a shared cache.
        reply.header('cache-control', 'no-store').header('x-content-type-options', 'nosniff');
        request.grant = await signIn(request);
        requireRole(request.grant, route.role);
      },
      handler: (request, reply) => answer(routeName, request, reply),
    });
  }
}

function addParsers(app: FastifyInstance): void {
  const whole = { parseAs: 'buffer' } as const;
  app.removeContentTypeParser('text/plain');
  app.addContentTypeParser(
    'application/octet-stream',
    whole,
    async (request: FastifyRequest, body: Buffer) => {
      request.bytes = body;
    },
  );
  app.addContentTypeParser(COMMIT_WITH_BYTES, whole, async (request: FastifyRequest, body: Buffer) => {
    const lineEnd = body.indexOf('\n');
    request.bytes = body.subarray(lineEnd + 1);
    try {
      return JSON.parse(body.toString('utf8', 0, Math.max(lineEnd, 0)));
    } catch {
      throw new AlbumenError(
        'misuse',
        'The body does not begin with a line of JSON.',
        'Put the commit first.',
      );
    }
  });
}
