import { AlbumenError, explain, NeedsRebuilding } from '../../shared/errors.ts';
import type { Failure } from '../../shared/ipc/call.ts';

export function failureOf(error: unknown): Failure {
  if (error instanceof NeedsRebuilding) {
    const advice = 'Albumen can rebuild it from the library’s other files. No photo is changed or removed.';
    return { code: error.code, message: error.message, advice, needsRebuilding: true };
  }
  if (error instanceof AlbumenError) {
    return { code: error.code, message: error.message, advice: error.advice };
  }
  return {
    code: 'unexpected',
    message: explain(error),
    advice: 'Try again. If it keeps happening, restart Albumen.',
  };
}
