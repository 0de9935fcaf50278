import { AlbumenError } from '../shared/errors.ts';

/** The code of an error from the system or from SQLite. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || error instanceof AlbumenError || !('code' in error)) return undefined;
  return String(error.code);
}

/** For `catch`: turns these errors into undefined, and lets any other through. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(codeOf(error) ?? '')) throw error;
    return undefined;
  };
}
