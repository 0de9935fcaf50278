import { realSources } from '../../../common/sources.ts';
import type { Output } from '../../../server/protocol/routes.ts';
import type { Health } from '../../../server/protocol/schemas.ts';
import { Client, protocolAt, type ServerAccess } from './client.ts';
import { Connection } from './connection.ts';

/** Sends no token. Rejects if nothing answers. */
export async function isAlbumenServer(url: string): Promise<boolean> {
  const connection = new Connection(url);
  return (await protocolAt(connection).finally(() => connection.close())) !== null;
}

async function asDevice<T>(access: ServerAccess, ask: (client: Client) => Promise<T>): Promise<T> {
  const client = new Client(access, realSources);
  return ask(client).finally(() => client.connection.close());
}

/** The connection test: says what the token opens, or rejects with why it cannot. */
export function checkServer(access: ServerAccess): Promise<Output<'library'>> {
  return asDevice(access, (client) => client.signIn());
}

export function serverHealth(access: ServerAccess): Promise<Health> {
  return asDevice(access, (client) => client.call('health', {}));
}
