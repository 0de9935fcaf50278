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

/** SQLite reports a full disk as an I/O error when it cannot grow its shared-memory file. */
export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'].includes(codeOf(error) ?? '');
}

export function isCorruption(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');
}

/** True unless the system says that there is no such process. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
