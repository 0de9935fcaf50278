import { AlbumenError } from '../../../shared/errors.ts';
import type { ServerHealth, ServerTest } from '../../../shared/ipc/library.ts';
import { checkImmich, findImmich } from '../../library/immich/check.ts';
import { checkServer, isAlbumenServer, serverHealth } from '../../library/remote/check.ts';

export interface Server {
  url: string;
  token: string;
}

const ALBUMEN_TOKEN = /^alb_/;
const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Sends no token. */
export async function kindOf({ url, token }: Server): Promise<'albumen' | 'immich'> {
  if (ALBUMEN_TOKEN.test(token)) return 'albumen';
  if (await findImmich(url)) return 'immich';
  if (await isAlbumenServer(url)) return 'albumen';
  throw new AlbumenError(
    'library-unavailable',
    `What answers at ${url} is neither an Albumen server nor Immich.`,
    'Check the address and its port.',
  );
}

/** Changes nothing. Rejects if there is no server to describe. */
export async function testServer(server: Server): Promise<ServerTest> {
  const immich = (await kindOf(server)) === 'immich' && (await checkImmich(server.url, server.token));
  const test = immich ? { ...immich, title: `Immich ${immich.version}` } : await testAlbumen(server);
  const { protocol, hostname } = new URL(server.url);
  const exposed = protocol === 'http:' && !THIS_COMPUTER.test(hostname);
  const warnings = exposed
    ? [...test.warnings, 'This connection is not encrypted. Use it only on a network that you trust.']
    : test.warnings;
  return { title: test.title, problems: test.problems, warnings };
}

async function testAlbumen(server: Server): Promise<ServerTest> {
  const { name, user, role } = await checkServer(server);
  return {
    title: `Albumen server: “${name}”, as ${user} (${role})`,
    problems: [],
    warnings: role === 'viewer' ? ['A viewer can look at photos and export them, but cannot back up.'] : [],
  };
}

/** Null for Immich, which reports none. */
export async function healthOf(server: Server): Promise<ServerHealth | null> {
  return ALBUMEN_TOKEN.test(server.token) ? serverHealth(server) : null;
}
