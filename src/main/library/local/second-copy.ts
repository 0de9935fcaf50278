import { join } from 'node:path';
import type { CopyUpdate, UpdateOptions } from '../../sync/second-copy.ts';
import { openSecondCopy } from '../copies/open-second-copy.ts';
import { openLocalLibrary } from './local-library.ts';

export interface SecondCopyOptions extends UpdateOptions {
  /** The library's folder. It may be open elsewhere. */
  library: string;
  libraryId: string;
  /** The copy's folder. */
  copy: string;
  create: boolean;
}

/** Brings the second copy of the library on this computer up to date. */
export async function keepSecondCopy(options: SecondCopyOptions): Promise<CopyUpdate> {
  const { libraryId, copy: location, create } = options;
  const library = await openLocalLibrary(options.library, { expectedId: libraryId });
  try {
    const stateDir = join(options.library, '.albumen');
    const copy = await openSecondCopy({ location, expectedId: null, create, library, stateDir });
    return await copy.update(library, options).finally(() => copy.close());
  } finally {
    await library.close();
  }
}
