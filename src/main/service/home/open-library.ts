import { join } from 'node:path';
import type { Library } from '../../sync/library.ts';
import { isServer } from './location.ts';

export interface LibraryAddress {
  location: string;
  /** Asked for only if it is a server. */
  token(): Promise<string>;
}

/** Loads only the adapter that is needed. With a null `expectedId`, opens whichever library is there. */
export async function openLibrary(
  homeDir: string,
  { location, ...address }: LibraryAddress,
  expectedId: string | null,
): Promise<Library> {
  if (!isServer(location)) {
    const { openLocalLibrary } = await import('../../library/local/local-library.ts');
    return openLocalLibrary(location, { expectedId });
  }
  const { kindOf } = await import('./servers.ts');
  const server = { url: location, token: await address.token(), expectedId };
  if ((await kindOf(server)) === 'immich') {
    const { openImmichLibrary } = await import('../../library/immich/immich-library.ts');
    return openImmichLibrary({ ...server, stateDir: join(homeDir, 'immich') });
  }
  const { openRemoteLibrary } = await import('../../library/remote/remote-library.ts');
  return openRemoteLibrary({ ...server, stateDir: join(homeDir, 'server') });
}
