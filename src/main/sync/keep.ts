import type { Sources } from '../../common/sources.ts';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import type { Commit } from '../../shared/library.ts';
import type { Copy } from '../../shared/photo.ts';
import type { Staged } from '../../store/core/commit.ts';
import { isSafe } from './catalogue.ts';
import { digesting, readBack } from './digest.ts';
import { stale, withRetries } from './failures.ts';
import type { Library, LibraryContent } from './library.ts';

/** A file that a library is to hold before another copy of it is given up. */
export interface Keeping {
  sha256: string;
  size: number;
  read(): AsyncIterable<Uint8Array>;
  describe(content: Staged['content']): Promise<Omit<Commit, 'operationId'>>;
}

/** Resolves only with a copy that has just been read back: the one on record, mended if need be, or a new one. */
export async function keepInLibrary(
  { library, sources }: { library: LibraryContent & Pick<Library, 'protect'>; sources: Sources },
  file: Keeping,
  onRecord: Copy | undefined,
): Promise<Copy & { sent: boolean }> {
  const { sha256, size } = file;
  const check = (id: string): Promise<string> =>
    withRetries(sources, () => readBack(library, { id, sha256 }));
  if (onRecord) {
    try {
      if (onRecord.version.archived) await library.protect?.(onRecord.version.id);
      await check(onRecord.version.id);
      return { ...onRecord, sent: false };
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      const { mendByHand } = library.capabilities;
      if (mendByHand) throw new AlbumenError('damaged', error.message, mendByHand, { cause: error });
    }
  }

  const stream = digesting(file.read());
  const staged = await library.stage(stream.bytes, size);
  try {
    if (stream.sha256() !== sha256) throw stale('source-changed');
    const commit: Commit = { ...(await file.describe(staged.content)), operationId: sources.newId() };
    if (onRecord) commit.destination = { kind: 'heal', versionId: onRecord.version.id };
    const { photo, versionId, checksum } = await withRetries(sources, () => staged.commit(commit));
    const version = photo.versions.find(({ id }) => id === versionId);
    if (!version || !isSafe({ photo, version })) {
      throw new AlbumenError('stale', `${library.location} has it in its trash.`, 'Restore it there first.');
    }
    try {
      if (checksum !== null && checksum !== sha256) {
        throw new AlbumenError('damaged', 'What the library stored has another checksum.', 'Try again.');
      }
      await check(versionId);
    } catch (error) {
      // A repair makes no version of its own, and one whose checksum matched can still be mended.
      if (hasCode(error, 'damaged') && !onRecord && checksum !== sha256) await library.discard(versionId);
      throw error;
    }
    return { photo, version, sent: true };
  } finally {
    await staged.release();
  }
}
