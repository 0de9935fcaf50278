import { hash } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Storage } from '../../store/storage.ts';
import { type Grant, guardFor, requireRole } from '../access/grants.ts';
import { hasBody, PATH_FIELD, ROUTES, type Route, type RouteName } from '../protocol/routes.ts';
import { fromWire, parseRequest, toWire } from '../protocol/wire.ts';
import { Admission, type Admitted, Busy } from './admission.ts';
import { addBodyParsers, bodyBytesOf } from './bodies.ts';
import { ASSEMBLY_COST } from './capacity.ts';
import { type Call, HANDLERS } from './handlers.ts';
import { createSignIn } from './sign-in.ts';
import { SlowWork, STILL_WORKING } from './slow-work.ts';
import { Thumbnails } from './thumbnails.ts';

declare module 'fastify' {
  interface FastifyRequest {
    grant: Grant | null;
    admitted: Admitted | null;
    bytes: Buffer | null;
  }
  interface FastifyContextConfig {
    routeName?: RouteName;
  }
}

/** Adds every route of the protocol. */
export function addApi(app: FastifyInstance, storage: Storage, maxWaitMs: number): void {
  const signIn = createSignIn(storage);
  const thumbnails = new Thumbnails();
  const slowWork = new SlowWork(maxWaitMs);
  const admission = new Admission(maxWaitMs);
  app.decorateRequest('grant', null).decorateRequest('admitted', null).decorateRequest('bytes', null);
  addBodyParsers(app);
  app.addHook('onClose', async () => {
    await slowWork.settled();
    await thumbnails.close();
  });

  /** Resolves with the body. A reply itself never settles if its client leaves, and would keep its permits. */
  async function answer(name: RouteName, request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const route: Route = ROUTES[name];
    const grant = request.grant as Grant;
    const given = hasBody(route) ? request.body : request.query;
    const input = parseRequest(route.input, fromWire({ ...fieldsOf(given), ...(request.params as object) }));
    // What a viewer's read writes is only the damage it found, which needs no permission.
    const workspace = storage.workspace(
      grant,
      route.role === 'viewer' ? undefined : guardFor(grant, route.role),
    );
    const call: Call = { storage, thumbnails, grant, workspace, bytes: request.bytes ?? undefined, reply };
    const work = (): Promise<unknown> => HANDLERS[name](call, input as never);

    // A commit that brings its bytes is quick, and they are accounted for only while its request lasts.
    const isCommit = name === 'commit';
    const result = await (route.slow && !(isCommit && call.bytes)
      ? slowWork.join({
          key: hash('sha256', JSON.stringify([grant.tokenId, name, input])),
          device: grant.tokenId,
          cost: route.listsBlocks ? ASSEMBLY_COST : 1,
          work,
        })
      : work());
    if (result === STILL_WORKING) {
      reply.status(202);
      return {};
    }
    if (typeof route.output !== 'string') return toWire(result ?? {});
    if (result) reply.type(route.output);
    else reply.status(204);
    return result;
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
        const { raw, grant } = request;
        request.admitted =
          (await admission.admit(raw, routeName, grant.tokenId, bodyBytesOf(request))) ?? null;
        if (request.admitted) return;
        // Clients repeat a request for as long as it is answered with 202, and after a 503 only twice.
        if (route.slow) return reply.status(202).send({});
        throw new Busy();
      },
      handler: (request, reply) =>
        (request.admitted as Admitted).during(() => answer(routeName, request, reply)),
    });
  }
}

/** Spreading a string or an array would make a field of each of its items. */
function fieldsOf(given: unknown): object {
  return typeof given === 'object' && given !== null && !Array.isArray(given) ? given : {};
}
