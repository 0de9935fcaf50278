import { CommanderError } from 'commander';
import { AlbumenError, type ErrorCode, explain } from '../shared/errors.ts';
import { tell } from './terminal.ts';

export const FAILED = 1;
const REFUSED = 2;

const EXIT_CODES: Record<ErrorCode, number> = {
  misuse: REFUSED,
  busy: REFUSED,
  'newer-format': REFUSED,
  'phone-unavailable': REFUSED,
  'library-unavailable': REFUSED,
  stale: REFUSED,
  'name-taken': REFUSED,
  'needs-debugging': REFUSED,
  'phone-full': FAILED,
  'library-full': FAILED,
  'copy-unavailable': FAILED,
  'home-unavailable': FAILED,
  'file-unavailable': FAILED,
  damaged: FAILED,
  transient: FAILED,
};

/** Runs the command, explains any error without a stack trace, and exits once all output is out. */
export async function exitWith(command: () => Promise<unknown>): Promise<never> {
  process.on('uncaughtException', (error) => process.exit(report(error)));
  const streams = [process.stdout, process.stderr];
  for (const stream of streams) stream.on('error', ignoreClosedPipe);
  try {
    await command();
  } catch (error) {
    process.exitCode = report(error);
  }
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit();
}

function report(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : REFUSED;
  tell([explain(error).replace(/\s*\n\s*/g, ' ')]);
  return error instanceof AlbumenError ? EXIT_CODES[error.code] : FAILED;
}

/** A reader that has seen enough, like `head`, is no reason to stop. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}
