import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { type Command, Option } from 'commander';
import type { ServerOptions } from '../../server/http/server.ts';
import type { Schedule } from '../../server/maintenance.ts';
import { causeOf, misuse } from '../../shared/errors.ts';
import { days, wholeNumber } from '../arguments.ts';
import { FAILED } from '../exit.ts';
import { printAnswer } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { addAccess } from './serve-access.ts';
import { addMaintenance, historyOption } from './serve-maintenance.ts';
import { openStorage, withStorageOptions } from './serve-storage.ts';

interface ServeFlags extends Schedule {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  trustProxy?: string;
  logLevel: string;
}

/** Past this, what is under way is cut off. Clients repeat it, and nothing acknowledged is lost. */
const SHUTDOWN_MS = 30_000;

export function addServe(program: Subcommand): void {
  withStorageOptions(program.command('serve').description('run the library server'))
    .option('--host <address>', 'where to listen; 0.0.0.0 opens it to the network', '127.0.0.1')
    .option('--port <number>', '0 takes any that is free', wholeNumber, 8470)
    .option('--tls-cert <file>', 'serve HTTPS with this PEM certificate chain')
    .option('--tls-key <file>', "the certificate's private key")
    .option('--trust-proxy <addresses>', 'believe X-Forwarded-For from these, with commas between')
    .addOption(historyOption())
    .option('--scrub-days <days>', 'how often to reread everything; 0 never does', days, 30)
    .addOption(new Option('--log-level <level>').choices(['info', 'warn', 'error', 'silent']).default('info'))
    .action(serve);

  const server = withStorageOptions(program.command('server').description('administer the library server'));
  addAccess(server);
  addMaintenance(server);
}

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  const { host, port, trustProxy, logLevel } = flags;
  const tls = readCertificate(flags);
  const { startServer } = await import('../../server/http/server.ts');
  const { scheduleMaintenance } = await import('../../server/maintenance.ts');
  const storage = await openStorage(command, { create: true });
  try {
    const logger = { level: logLevel, stream: process.stderr };
    const metricsToken = process.env.ALBUMEN_METRICS_TOKEN;
    const server = await startServer(storage, { host, port, tls, trustProxy, metricsToken, logger });
    const stop = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
    stop.signal.addEventListener('abort', () => setTimeout(() => process.exit(FAILED), SHUTDOWN_MS).unref());
    const closed = new Promise((resolve) => stop.signal.addEventListener('abort', resolve)).then(() => {
      server.log.info('stopping');
      return server.close();
    });

    const { url } = server;
    const unused = !(await storage.database.get('select id from tokens limit 1'));
    printAnswer(command, {
      json: { url },
      text: () => [
        `Serving ${storage.location} at ${url}`,
        ...(unused ? ['No device has a token yet. "albumen server --help" shows how to make one.'] : []),
      ],
    });
    await Promise.all([scheduleMaintenance(storage, flags, server.log, stop.signal), closed]);
  } finally {
    await storage.close();
  }
}

function readCertificate({ tlsCert, tlsKey }: ServeFlags): ServerOptions['tls'] {
  if (!tlsCert && !tlsKey) return undefined;
  const advice = 'Give --tls-cert and --tls-key together, as PEM files that match.';
  if (!tlsCert || !tlsKey) throw misuse('HTTPS needs a certificate and its key.', advice);
  try {
    const tls = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    createSecureContext(tls);
    return tls;
  } catch (cause) {
    throw misuse(`The certificate cannot be used (${causeOf(cause)}).`, advice, {
      cause,
    });
  }
}
