import pRetry from 'p-retry';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError, hasCode } from '../../shared/errors.ts';

const RETRIES = 2;

/** The work must be safe to repeat. */
export function withRetries<T>(sources: Sources, work: () => Promise<T>): Promise<T> {
  return pRetry(work, {
    retries: RETRIES,
    // The pause is taken from `sources` instead.
    minTimeout: 0,
    async shouldRetry({ error, attemptNumber }) {
      if (!hasCode(error, 'transient')) return false;
      await sources.sleep(500 * 2 ** attemptNumber);
      return true;
    },
  });
}

/** True of failures that would befall every other file too. */
export function endsRun(error: unknown): boolean {
  return hasCode(error, 'phone-unavailable', 'library-unavailable', 'library-full', 'home-unavailable');
}

export function stale(cause: string): AlbumenError {
  return new AlbumenError('stale', cause, 'Nothing was changed. Review it again.');
}

/** For work that leaves its own record behind when it fails, and so will be tried again. */
export async function unlessFatal(work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (endsRun(error) || !(error instanceof AlbumenError)) throw error;
  }
}
