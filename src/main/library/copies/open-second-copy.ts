import { realSources, type Sources } from '../../../common/sources.ts';
import { copyKindOf } from '../../../shared/copy-kind.ts';
import type { CopySource, SecondCopy } from '../../sync/second-copy.ts';
import type { Opening } from './replica.ts';
import { secondCopyOn } from './second-copy.ts';

export interface SecondCopyOptions {
  /** A folder, a server's URL, or `s3://bucket`. */
  location: string;
  /** The copy that must be there. Null takes whichever copy of this library is, and gives it an id if it has none. */
  expectedId: string | null;
  /** With no `expectedId`: whether a copy is begun where there is none. Otherwise it is away. */
  create?: boolean;
  library: CopySource;
  /** A folder for a bucket's cache, made when needed. */
  stateDir: string;
  /** Asked for only if it is a server. */
  token?(): Promise<string>;
  /** Where a bucket's `ALBUMEN_S3_*` settings are read. */
  env?: NodeJS.ProcessEnv;
  sources?: Sources;
}

/**
 * Rejects with `copy-unavailable` if the copy is away, and, where no `expectedId` is given, with `misuse` if the
 * place cannot take one. Loads only the adapter that is needed.
 */
export async function openSecondCopy(options: SecondCopyOptions): Promise<SecondCopy> {
  const { location, expectedId, create = false, library, stateDir, sources = realSources } = options;
  const kind = copyKindOf(location);
  const opening = (id: string | null): Opening => ({
    location,
    expectedId: id,
    create: create && id === null,
    library,
    sources,
  });
  return secondCopyOn({ kind, location }, expectedId, async (id) => {
    switch (kind) {
      case 'folder':
        return (await import('./folder.ts')).openFolderReplica(opening(id));
      case 'server':
        return (await import('./server.ts')).openServerReplica(opening(id), (await options.token?.()) ?? '');
      case 'bucket':
        return (await import('./bucket.ts')).openBucketReplica(
          opening(id),
          options.env ?? process.env,
          stateDir,
        );
    }
  });
}
