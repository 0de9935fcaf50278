import { AlbumenError } from '../../shared/errors.ts';
import type { ServerTest } from '../../shared/ipc/library.ts';
import { checkImmich } from '../library/immich/check.ts';

export interface Server {
  url: string;
  token: string;
}

const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Changes nothing. Rejects if there is no server to describe. */
export async function testServer(server: Server): Promise<ServerTest> {
  const immich = await checkImmich(server.url, server.token);
  if (!immich)
    throw new AlbumenError(
      'library-unavailable',
      `What answers at ${server.url} is not Immich.`,
      'Check the address and its port.',
    );
  const test = { ...immich, title: `Immich ${immich.version}` };
  const { protocol, hostname } = new URL(server.url);
  const exposed = protocol === 'http:' && !THIS_COMPUTER.test(hostname);
  const warnings = exposed
    ? [...test.warnings, 'This connection is not encrypted. Use it only on a network that you trust.']
    : test.warnings;
  return { title: test.title, problems: test.problems, warnings };
}
