import { codeOf, isCorruption, isDiskFull } from '../../common/system-errors.ts';
import { AlbumenError, causeOf, hasCode, NeedsRebuilding } from '../../shared/errors.ts';

const READ_ONLY = /^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_PERM)/;

export function libraryFull(folder: string, cause?: unknown): AlbumenError {
  const advice = 'Delete or move some other files on that disk, and try again.';
  return new AlbumenError('library-full', `The disk that holds the library ${folder} is full.`, advice, {
    cause,
  });
}

export function libraryUnavailable(
  folder: string,
  why: string,
  advice: string,
  cause?: unknown,
): AlbumenError {
  return new AlbumenError('library-unavailable', `The library ${folder} ${why}.`, advice, { cause });
}

/** Whether this failure of a library leaves it fit to be read. */
export function isUnwritable(failure: unknown): boolean {
  if (hasCode(failure, 'library-full')) return true;
  return hasCode(failure, 'library-unavailable') && READ_ONLY.test(codeOf(failure.cause) ?? '');
}

/** What an error from the system or from SQLite means for the library. Any other is returned as it is. */
export function storageFailure(folder: string, error: unknown): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  if (isDiskFull(error)) return libraryFull(folder, error);
  if (code === 'EFBIG') {
    const advice = 'Keep the library on a disk that takes larger files: FAT32 stops at 4 GiB.';
    return new AlbumenError('file-unavailable', "The file is too large for the library's disk.", advice);
  }
  if (READ_ONLY.test(code)) {
    const advice = 'Check that its disk is not locked and that you may write to the folder.';
    return libraryUnavailable(folder, 'is read-only, or closed to you', advice, error);
  }
  if (isCorruption(error)) {
    return new NeedsRebuilding(`The library ${folder} has a damaged database.`, error);
  }
  const advice = 'Check that its disk is connected and can be written to, and try again.';
  return libraryUnavailable(folder, `cannot be used (${causeOf(error)})`, advice, error);
}
