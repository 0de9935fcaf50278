import type { StoredFiles } from '../../../store/core/examine.ts';
import type { Context } from '../context.ts';
import { borrowWhole, identityOf } from '../digest.ts';
import { withRetries } from '../failures.ts';

export function storedFilesOf({ library, media, sources }: Context): StoredFiles {
  return {
    decoder: media,
    borrow: (version, use) => withRetries(sources, () => library.borrow(version.id, use)),
    borrowWhole: (version, use) => withRetries(sources, () => borrowWhole(library, version, use)),
    identityOf: (version) => withRetries(sources, () => identityOf(library, version)),
  };
}
