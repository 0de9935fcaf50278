import { AlbumenError } from '../../shared/errors.ts';
import type { ActiveRun } from '../../shared/ipc/runs.ts';
import type { Run } from '../sync/engine.ts';

const WAIT = 'Wait for it to finish, or cancel it.';

/** The run under way on each phone, by the phone's id. */
export class ActiveRuns extends Map<string, Run> {
  progress(): ActiveRun[] {
    return [...this].map(([phoneId, run]) => ({ ...run.progress(), phoneId }));
  }

  assertIdle(phoneId: string): void {
    if (this.has(phoneId)) throw new AlbumenError('busy', 'This phone is still syncing.', WAIT);
  }

  assertAllIdle(): void {
    if (this.size > 0) throw new AlbumenError('busy', 'A phone is still syncing.', WAIT);
  }

  /** Resolves once the phone has no run. */
  async idle(phoneId: string): Promise<void> {
    await this.get(phoneId)?.finished;
  }
}
