import { createServer as createPlain, type Server as NodeServer, type RequestListener } from 'node:http';
import { createServer as createSecure } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import Fastify, { type FastifyBaseLogger, type FastifyServerOptions, LogController } from 'fastify';
import { coalesce } from '../../common/coalesce.ts';
import { causeOf, misuse } from '../../shared/errors.ts';
import type { Storage } from '../../store/storage.ts';
import { Refusal } from '../access/grants.ts';
import { LIMITS, PROTOCOL } from '../protocol/limits.ts';
import { ABOUT_PATH } from '../protocol/routes.ts';
import { toWire } from '../protocol/wire.ts';
import { addApi } from './api.ts';
import { limitConnections } from './connections.ts';
import { sendFailure } from './failures.ts';
import { addMetrics } from './metrics.ts';
import { addOpenApi } from './openapi.ts';

export interface ServerOptions {
  host: string;
  /** 0 takes any that is free. */
  port: number;
  tls?: { cert: Buffer; key: Buffer };
  /** The addresses of proxies whose `X-Forwarded-For` is believed, with commas between. */
  trustProxy?: string;
  metricsToken?: string;
  logger?: FastifyServerOptions['logger'];
  /** How long a request waits for slow work or for its turn, before it is answered with 202 or 503. */
  maxWaitMs?: number;
}

export interface Server {
  url: string;
  log: FastifyBaseLogger;
  /** Takes no more requests, and lets those under way finish. Leaves the storage open. */
  close(): Promise<void>;
}

/** Under the minute that proxies commonly wait for an answer. */
const MAX_WAIT_MS = 20_000;
/** The idle limit is longer than a proxy's, so that the proxy is the one to close a connection. */
const TIMEOUTS = { requestTimeout: 10 * 60_000, keepAliveTimeout: 75_000 };
const STALLED_MS = 5 * 60_000;

export async function startServer(storage: Storage, options: ServerOptions): Promise<Server> {
  const { host, port, tls, trustProxy, metricsToken, logger = false, maxWaitMs = MAX_WAIT_MS } = options;
  const create = (handler: RequestListener): NodeServer =>
    tls ? createSecure({ ...TIMEOUTS, ...tls }, handler) : createPlain(TIMEOUTS, handler);
  const app = Fastify({
    serverFactory: (handler) => limitConnections(create(handler)).setTimeout(STALLED_MS),
    logger,
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy,
    // A percent-escaped character can take nine.
    routerOptions: { maxParamLength: LIMITS.idLength * 9 },
    exposeHeadRoutes: false,
    frameworkErrors: sendFailure,
  });
  app.setErrorHandler(sendFailure).setNotFoundHandler(async () => {
    throw new Refusal(404, 'misuse', 'This Albumen server has no such route.', 'See /api/openapi.json.');
  });
  await addOpenApi(app);
  addMetrics(app, storage, metricsToken);
  addApi(app, storage, maxWaitMs);
  app.get(ABOUT_PATH, async () => toWire({ product: 'albumen', protocol: PROTOCOL, limits: LIMITS }));
  // It needs no token, so any number of callers share one check.
  const check = coalesce(() => storage.check());
  app.get('/healthz', async () => {
    await check();
    return { status: 'ok' };
  });

  await app.listen({ host, port }).catch(async (cause: unknown) => {
    await app.close();
    const message = `The server cannot listen on ${host}, port ${port} (${causeOf(cause)}).`;
    throw misuse(message, 'Choose another with --host or --port.', { cause });
  });
  const bound = app.server.address() as AddressInfo;
  return {
    url: `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${bound.port}`,
    log: app.log,
    async close() {
      // A connection that was busy would otherwise be kept alive once its answer is out.
      const sweeper = setInterval(() => app.server.closeIdleConnections(), 50);
      await app.close().finally(() => clearInterval(sweeper));
    },
  };
}
