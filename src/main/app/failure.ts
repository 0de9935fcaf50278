import { AlbumenError, explain } from '../../shared/errors.ts';
import type { Failure } from '../../shared/ipc/call.ts';

export function failureOf(error: unknown): Failure {
  if (error instanceof AlbumenError) {
    return { code: error.code, message: error.message, advice: error.advice };
  }
  return {
    code: 'unexpected',
    message: explain(error),
    advice: 'Try again. If it keeps happening, restart Albumen.',
  };
}
