import pRetry from 'p-retry';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError, type ErrorCode, explain, hasCode } from '../../shared/errors.ts';
import { type Code, type Reason, wordingOf } from '../../shared/reasons.ts';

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

/** Whether every other file would fail in the same way. */
export function endsRun(error: unknown): boolean {
  return hasCode(error, 'phone-unavailable', 'library-unavailable', 'library-full', 'home-unavailable');
}

/** An error that the engine raises itself, so that a job can store its reason. */
export class Refused extends AlbumenError {
  readonly because: Reason;

  constructor(code: ErrorCode, because: Reason, options?: ErrorOptions) {
    const [message = '', advice = ''] = wordingOf(because);
    super(code, message, advice, options);
    this.because = because;
  }
}

/** The library will not take this file however often it is sent, so it waits in quarantine. */
export class Unstorable extends Refused {
  constructor(because: Reason) {
    super('file-unavailable', because);
  }
}

/** Takes any code that needs no values. */
export function stale<C extends Code>(code: C & ({ code: C } extends Reason ? C : never)): AlbumenError {
  return new Refused('stale', { code } as Reason);
}

export function reasonFor(error: unknown): Reason {
  if (error instanceof Refused) return error.because;
  return { code: 'error', error: error instanceof AlbumenError ? error.code : null, text: explain(error) };
}

/** For work that leaves its own record behind when it fails, and so will be tried again. */
export async function unlessFatal(work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (endsRun(error) || !(error instanceof AlbumenError)) throw error;
  }
}
