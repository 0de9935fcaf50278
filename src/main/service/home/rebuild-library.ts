import { misuse } from '../../../shared/errors.ts';
import type { Rebuilt } from '../../../shared/rebuilt.ts';
import type { Index } from '../../db/index.ts';
import { rebuildFolder } from '../../library/local/rebuild.ts';
import type { ProgressOptions } from './copy-originals.ts';
import { isServer } from './location.ts';

export function rebuildLibrary(
  index: Index,
  location: string,
  options?: Pick<ProgressOptions, 'onProgress'>,
): Promise<Rebuilt> {
  if (!isServer(location)) return rebuildFolder(location, index.libraries.idAt(location), options);
  const advice =
    'For an Albumen server, run "albumen library rebuild" there, with the storage options of "serve".';
  throw misuse(`This computer's library is at ${location}.`, advice);
}
