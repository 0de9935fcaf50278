import { Mutex } from 'async-mutex';
import { memoize } from '../../../common/memoize.ts';
import type { PlanRequest } from '../../../shared/plan.ts';
import { sentenceOf } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';
import { freeByVolume } from '../scan/room.ts';
import type { Done } from './job.ts';

interface Volume {
  turn: Mutex;
  /** The last measurement, plus the whole size of each original let through since. */
  atMost: number;
  running: Set<Promise<unknown>>;
  /** Once there is room, no more is asked. */
  reached: boolean;
}

/**
 * Stops a run's swaps once their volume has the free space they aim at. They pass in order, and many at once
 * while even all of their bytes would not be enough. Near the target, each waits for a new measurement.
 */
export class RoomGate {
  readonly #phone: Phone;
  readonly #volume = memoize<string, Volume>(() => ({
    turn: new Mutex(),
    atMost: Infinity,
    running: new Set(),
    reached: false,
  }));

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Runs `job`, with the outcome that it has instead if it must not be performed. */
  async pass(action: Action, job: (instead?: Done) => Promise<void>): Promise<void> {
    if (action.kind !== 'offload') return job();
    const name = volumeOf(action.album);
    const volume = this.#volume(name);
    const { started } = await volume.turn.runExclusive(async () => {
      const instead = await this.#verdict(name, volume, action.untilFree);
      if (instead) return { started: job(instead) };
      volume.atMost += action.size;
      const started: Promise<void> = job().finally(() => volume.running.delete(started));
      volume.running.add(started);
      return { started };
    });
    await started;
  }

  async #verdict(name: string, volume: Volume, target: number | undefined): Promise<Done | undefined> {
    if (target === undefined || volume.atMost < target) return undefined;
    if (!volume.reached) {
      await Promise.allSettled(volume.running);
      const free = (await freeByVolume(this.#phone, [name])).get(name) ?? null;
      if (free === null) return { outcome: 'failed', reason: { code: 'room-unknown', volume: name } };
      volume.atMost = free;
      volume.reached = free >= target;
    }
    return volume.reached ? { outcome: 'not-needed', reason: { code: 'room-reached' } } : undefined;
  }
}

/** After a run that was asked for free space: which volumes lack it, as measured now. */
export async function missedTarget(phone: Phone, request: PlanRequest): Promise<string | null> {
  if (request.goal !== 'offload' || !request.untilFree) return null;
  const target = request.untilFree;
  const sentences = [...(await freeByVolume(phone, request.paths))].flatMap(([volume, free]) => {
    if (free === null) return sentenceOf({ code: 'room-unknown', volume }, phone.info.id);
    return free < target ? sentenceOf({ code: 'room-missed', volume, target, free }, phone.info.id) : [];
  });
  return sentences.join(' ') || null;
}
