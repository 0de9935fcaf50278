import { AlbumenError, InUseElsewhere, NeedsRebuilding, wordsOf } from '../../shared/errors.ts';
import type { Failure } from '../../shared/ipc/call.ts';

export function failureOf(error: unknown): Failure {
  if (error instanceof NeedsRebuilding) {
    const advice = 'Albumen can rebuild it from the library’s other files. No photo is changed or removed.';
    return { code: error.code, message: error.message, advice, needsRebuilding: true };
  }
  if (error instanceof InUseElsewhere) {
    const advice = `${InUseElsewhere.ADVICE} If that computer has crashed or is gone, take the library over.`;
    return { code: error.code, message: error.message, advice, inUseElsewhere: true };
  }
  const [message, advice = 'Try again. If it keeps happening, restart Albumen.'] = wordsOf(error);
  return { code: error instanceof AlbumenError ? error.code : 'unexpected', message, advice };
}
