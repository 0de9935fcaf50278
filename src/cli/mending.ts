import type { CommandCall } from '../shared/ipc/commands.ts';
import type { Verified } from '../shared/library.ts';
import type { Mending } from '../shared/mending.ts';
import { FAILED } from './exit.ts';
import { problemLines } from './format.ts';
import { showProgress } from './terminal.ts';

export function verifyAll(call: CommandCall): Promise<Verified> {
  return call('library.verify', undefined, showProgress('Verifying'));
}

export interface Mended {
  mended: Mending[];
  /** What is still damaged, and why. */
  damaged: Mending[];
}

/** Fails the command if damage remains. */
export async function mendAll(call: CommandCall, found: readonly { versionId: string }[]): Promise<Mended> {
  if (found.length === 0) return { mended: [], damaged: [] };
  const ids = found.map(({ versionId }) => versionId);
  const results = await call('library.mend', ids, showProgress('Mending'));
  const damaged = results.filter(({ mended }) => !mended);
  if (damaged.length > 0) process.exitCode = FAILED;
  return { mended: results.filter(({ mended }) => mended), damaged };
}

export function mendedLines({ mended, damaged }: Mended): string[] {
  return [...problemLines('Mended:', mended), ...problemLines('Could not be mended:', damaged)];
}
