import { join } from 'node:path';
import { realSources } from '../../../common/sources.ts';
import { createMedia } from '../../../media/create-media.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Index } from '../../db/index.ts';
import type { CopyList } from '../../sync/copies/copy-list.ts';
import { createEngine } from '../../sync/create-engine.ts';
import type { Engine } from '../../sync/engine.ts';
import type { TestRecords } from '../../sync/phone-tests.ts';
import type { Access } from './lock.ts';
import { type LibraryAddress, openLibrary } from './open-library.ts';
import { moveRescued } from './rescue.ts';

interface Opening {
  dir: string;
  index: Index;
  access: Access;
  address: LibraryAddress;
  accept: boolean;
  copyList: CopyList;
  phoneTests: TestRecords;
  settings(): Settings;
}

/** Gives the engine its real parts. */
export async function openEngine({
  dir,
  index,
  access,
  address,
  accept,
  copyList,
  phoneTests,
  settings,
}: Opening): Promise<Engine> {
  const { location } = address;
  const expectedId = accept ? null : index.libraries.idAt(location);
  const library = await openLibrary(dir, address, expectedId);
  if (library.id !== expectedId) index.durably(() => index.libraries.putLocation(location, library.id));
  // A library too full to tidy must still open, so that its trash can be emptied.
  if (access === 'write') await library.cleanUp().catch(() => {});
  const engine = createEngine(
    {
      index,
      library,
      copyList,
      phoneTests,
      settings,
      media: createMedia(),
      sources: realSources,
    },
    access === 'write' ? index.libraries : { ...index.libraries, follow: () => {} },
  );
  if (access === 'write') await moveRescued(join(dir, 'Rescued'), engine);
  return engine;
}
