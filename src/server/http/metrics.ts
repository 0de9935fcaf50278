import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Garbled } from '../../store/core/loose-blocks.ts';
import type { Storage } from '../../store/storage.ts';
import { hashToken, Refusal } from '../access/grants.ts';
import { healthOf } from '../health.ts';
import { bearerOf } from './sign-in.ts';

const LOOPBACK = /^(::1|(::ffff:)?127\..*)$/;

/** The figures span every workspace, so they are the operator's and no member's. */
function mayScrape(request: FastifyRequest, token: string | undefined): boolean {
  if (token) return hashToken(bearerOf(request) ?? '') === hashToken(token);
  const proxied = ['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in request.headers);
  return !proxied && LOOPBACK.test(request.socket.remoteAddress ?? '');
}

/** Measures and logs each request, and serves `/metrics`. */
export function addMetrics(app: FastifyInstance, storage: Storage, token: string | undefined): void {
  const registry = new Registry();
  const metric = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `albumen_${name}`,
    help,
    registers: [registry],
  });
  const commits = new Counter(metric('commits_total', 'Commits, by every process'));
  const conflicts = new Counter(metric('conflicts_total', 'Commits kept as conflicts, by every process'));
  const cursor = new Gauge(
    metric('oldest_cursor_age_seconds', 'Age of the oldest change that a device lacks'),
  );
  const orphans = new Gauge(metric('orphan_bytes', 'Stored bytes that are part of no version'));
  const damaged = new Gauge(metric('failed_integrity_checks', 'Versions found damaged and not yet healed'));
  const garbled = new Counter(
    metric('garbled_blocks_total', 'Uploads to this process with the wrong digest'),
  );
  const requests = new Histogram({
    ...metric('request_seconds', 'Requests to this process'),
    labelNames: ['route', 'status'],
  });

  app.addHook('onError', async (_request, _reply, error) => {
    if (error instanceof Garbled) garbled.inc();
  });
  app.addHook('onResponse', (request, { statusCode: status, elapsedTime }, done) => {
    const { config, url } = request.routeOptions;
    const route = config.routeName ?? url ?? 'unknown';
    requests.observe({ route, status }, elapsedTime / 1000);
    const { grant, ip } = request;
    const caller = { ip, workspace: grant?.name, user: grant?.user, device: grant?.device };
    request.log.info({ route, status, ms: Math.round(elapsedTime), ...caller }, 'request');
    done();
  });

  app.get('/metrics', async (request, reply) => {
    if (!mayScrape(request, token)) {
      const advice =
        'Ask from the machine itself, or with the token in ALBUMEN_METRICS_TOKEN if that is set.';
      throw new Refusal(403, 'misuse', 'The metrics are for whoever runs the server.', advice);
    }
    const health = await healthOf(storage);
    commits.reset();
    commits.inc(health.commits);
    conflicts.reset();
    conflicts.inc(health.conflicts);
    cursor.set((health.oldestCursor?.behindMs ?? 0) / 1000);
    orphans.set(health.orphanBytes);
    damaged.set(health.failedChecks);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
