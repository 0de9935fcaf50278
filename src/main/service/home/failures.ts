import { codeOf, isCorruption, isDiskFull } from '../../../common/system-errors.ts';
import { AlbumenError, causeOf } from '../../../shared/errors.ts';

export function homeFull(dir: string, next: string, cause?: unknown): AlbumenError {
  return new AlbumenError(
    'home-unavailable',
    `The disk that holds Albumen’s own folder, ${dir}, is full.`,
    `Make room on that disk, and ${next}.`,
    { cause },
  );
}

/** What an error from the system or from SQLite means for the home. Any other is returned as it is. */
export function homeFailure(dir: string, cause: unknown): unknown {
  const failure = (message: string, advice: string): AlbumenError =>
    new AlbumenError('home-unavailable', message, advice, { cause });
  if (isDiskFull(cause)) return homeFull(dir, 'try again', cause);
  if (isCorruption(cause)) {
    return failure(
      `The index in ${dir} is damaged.`,
      'Close Albumen and start it again, which rebuilds the index. It holds no photos.',
    );
  }
  if (!/^(E[A-Z]+$|SQLITE_(IOERR|CANTOPEN|READONLY|PERM))/.test(codeOf(cause) ?? '')) return cause;
  return failure(
    `Albumen’s own folder, ${dir}, cannot be used (${causeOf(cause)}).`,
    'Check that its disk is connected and that you may write to it, or set ALBUMEN_HOME to another.',
  );
}
