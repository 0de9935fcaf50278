import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

/** Starts a server on loopback, and resolves with its port. */
export async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * A port that stays free while nothing listens on it, as when a phone is unplugged. The system hands out
 * none so low, and holding its UDP namesake until this process ends keeps other tests from choosing it.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const [claim, probe] = [createSocket('udp4').unref(), createServer()];
  try {
    await once(claim.bind(port, '127.0.0.1'), 'listening');
    await listen(probe, port);
  } catch (error) {
    claim.close();
    if (error.code !== 'EADDRINUSE') throw error;
    return freePort();
  }
  await once(probe.close(), 'close');
  return port;
}
