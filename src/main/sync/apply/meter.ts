import type { Progress } from '../../../shared/run.ts';
import type { Action } from '../../db/action.ts';

const WINDOW_MILLISECONDS = 8000;
const MOVES_BYTES = new Set(['upload', 'replace', 'offload', 'restore', 'download']);

/** Counts a run's work, and works out its rate over the last few seconds. */
export class Meter {
  readonly #now: () => number;
  readonly #total: number;
  readonly #bytesTotal: number;
  /** Bytes so far of each action under way. */
  readonly #underWay = new Map<Action, number>();
  #samples: { at: number; bytes: number }[];
  #done = 0;
  #bytesDone = 0;

  constructor(actions: Action[], now: () => number) {
    this.#now = now;
    this.#total = actions.length;
    this.#bytesTotal = actions.reduce((sum, action) => sum + weight(action), 0);
    this.#samples = [{ at: now(), bytes: 0 }];
  }

  advance(action: Action, bytes: number): void {
    // A retry sends the same bytes again.
    this.#underWay.set(action, Math.min(weight(action), (this.#underWay.get(action) ?? 0) + bytes));
  }

  end(action: Action, done: boolean): void {
    this.#underWay.delete(action);
    if (!done) return;
    this.#done += 1;
    this.#bytesDone += weight(action);
  }

  read(): Omit<Progress, 'runId' | 'state'> {
    const at = this.#now();
    const bytesDone = this.#underWay.values().reduce((sum, bytes) => sum + bytes, this.#bytesDone);
    const start = this.#samples.findLastIndex((sample) => sample.at <= at - WINDOW_MILLISECONDS);
    this.#samples = [...this.#samples.slice(Math.max(start, 0)), { at, bytes: bytesDone }];
    const [first = { at, bytes: bytesDone }] = this.#samples;
    const bytesPerSecond =
      at > first.at ? Math.max(0, ((bytesDone - first.bytes) * 1000) / (at - first.at)) : 0;
    const [current] = this.#underWay.keys();
    return {
      done: this.#done,
      total: this.#total,
      bytesDone,
      bytesTotal: this.#bytesTotal,
      bytesPerSecond,
      secondsLeft: bytesPerSecond > 0 ? (this.#bytesTotal - bytesDone) / bytesPerSecond : null,
      current: current ? { kind: current.kind, path: current.path } : null,
    };
  }
}

function weight(action: Action): number {
  return MOVES_BYTES.has(action.kind) ? action.size : 0;
}
